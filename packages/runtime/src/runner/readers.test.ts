import { setImmediate as tick } from "node:timers/promises";
import { expect, test } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { mediaTools } from "../../../../test/support/fixtures.ts";
import { settingOf } from "../here/setting.ts";
import { openReaders } from "./readers.ts";

test("a job never waits for a turn that it holds, and another job does", async () => {
  const setting = settingOf({ config: parseConfig("{}").config, env: {} });
  const { turnTaker, firstEntry } = await openReaders(setting, { paths: mediaTools, install: async () => {} });
  const [entry, first, second] = [firstEntry("image"), turnTaker(), turnTaker()];

  const turn = await first(entry);
  expect(await first(entry)).toBeUndefined();
  const waiting = second(entry);
  expect(await Promise.race([waiting, tick("waits")])).toBe("waits");
  turn[Symbol.dispose]();
  (await waiting)[Symbol.dispose]();
  expect(await first(entry)).toBeDefined();
});

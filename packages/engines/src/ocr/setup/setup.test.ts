import { ifAvailable } from "@mediabus/toolchain/if-available";
import { afterEach, expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { scratchWorkspace } from "../../../../../test/support/fixtures.ts";
import { charactersIn } from "./pp-ocr-models.ts";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test("a model that cannot be had is told once, and asked for again an hour later", async () => {
  await using cache = await scratchWorkspace();
  vi.stubEnv("MEDIABUS_CACHE_DIR", cache.directory);
  const [install, progress] = [vi.fn().mockRejectedValue(new Error("HTTP 403")), vi.fn()];
  await ifAvailable("model", install, progress);
  await ifAvailable("model", install, progress);
  expect(progress.mock.calls).toEqual([[expect.stringContaining("HTTP 403")]]);
  vi.setSystemTime(Date.now() + 61 * 60_000);
  await ifAvailable("model", install, progress);
  expect(install).toHaveBeenCalledTimes(2);
});

test.for(["PLAIN", "QUOTE_SINGLE", "QUOTE_DOUBLE"])(
  "the alphabet is read from YAML's %s strings",
  (defaultStringType) => {
    const characters = [..."!\"#'-0\\a:\u3000\u00a0中🛅"];
    const yaml = stringify(
      { PostProcess: { character_dict: characters }, Other: ["x"] },
      { defaultStringType, defaultKeyType: "PLAIN" },
    );
    expect(charactersIn(yaml)).toEqual(characters);
  },
);

test("the alphabet is read from YAML's escapes", () => {
  expect(charactersIn('character_dict:\n- "\\xA1"\n- "\\u4E2D"\n- "\\U0001F6C5"\n- "\\_"\n')).toEqual([
    ..."¡中🛅\u00a0",
  ]);
});

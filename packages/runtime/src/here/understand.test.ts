import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { fixture, mediaTools } from "../../../../test/support/fixtures.ts";
import { scratchFolder } from "../../../../test/support/scratch-folder.ts";
import { localRunner } from "../../../../test/support/understand.ts";
import { program } from "../../../../test/support/vendor-programs.ts";
import { startVendorServer } from "../../../../test/support/vendor-server.ts";

function runnerWith(script: string, { env = {}, ...media } = {}) {
  const models = [{ command: program("tool", script), args: ["{{MediaPath}}"] }];
  const audio = { models, localFallback: false, attachments: { mode: "all", maxAttachments: 100 } };
  const { config } = parseConfig(JSON.stringify({ tools: { media: { audio, ...media } } }));
  return localRunner({ config, tools: mediaTools, env: { PATH: "/usr/bin:/bin", ...env } });
}

test.for([1, 2000])("one process reads the same file once, with a transcript of %i words", async (length) => {
  const text = Array(length).fill("word").join(" ");
  const runner = await runnerWith(`echo ${text}`);
  const message = { paths: [await fixture("voice.caf")] };

  await runner.understand(message);
  expect((await runner.understand(message)).attachments[0]).toMatchObject({ text, cached: true });
});

test("a long-lived process forgets its oldest messages", async () => {
  const runner = await runnerWith("echo word");
  const [note, empty] = [await fixture("voice.caf"), join(scratchFolder(), "empty")];
  writeFileSync(empty, "");

  await runner.understand({ paths: [note] });
  for (let count = 0; count < 50; count++) await runner.understand({ paths: [empty] });
  expect((await runner.understand({ paths: [note] })).attachments[0].cached).toBeUndefined();
});

test("messages that come at once take turns at a program", async () => {
  const lock = join(scratchFolder(), "lock");
  const runner = await runnerWith(`mkdir ${lock} && sleep 0.1 && rmdir ${lock} && echo alone`, { reuse: false });
  const paths = Array(2).fill(await fixture("voice.caf"));

  const results = await Promise.all([runner.understand({ paths }), runner.understand({ paths })]);
  expect(results.flatMap(({ attachments }) => attachments.map(({ text }) => text))).toEqual(Array(4).fill("alone"));
});

test("a fetched file is gone with its message, and with its plan", async () => {
  const body = readFileSync(await fixture("voice.caf"));
  const host = await startVendorServer(() => ({ body }));
  onTestFinished(host.stop);
  const TMPDIR = scratchFolder();
  const runner = await runnerWith("echo fetched", { urls: { allowHosts: ["127.0.0.1"] }, env: { TMPDIR } });
  const message = { paths: [`${host.url}/note`] };

  expect((await runner.plan(message)).attachments[0].bytes).toBe(body.length);
  expect((await runner.understand(message)).transcript).toBe("fetched");
  expect(readdirSync(TMPDIR)).toEqual([]);
});

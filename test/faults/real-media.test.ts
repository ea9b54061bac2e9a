import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { engineSettingsOf } from "@mediabus/core/catalog";
import { catalog } from "@mediabus/runtime/catalog";
import { ensureTools } from "@mediabus/runtime/tools";
import { encode } from "silk-wasm";
import { expect, test } from "vitest";
import { cliJson, englishNote } from "../support/cli.ts";
import { parseConfig } from "../support/config.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { needShared, sharedPath } from "../support/shared.ts";
import { samplesIn } from "../support/sounds.ts";
import { understandFiles } from "../support/understand.ts";

const settings = JSON.stringify({
  tools: { media: { reuse: false, audio: { localModel: "base" }, image: { enabled: false } } },
});
const { config } = parseConfig(settings);

async function understand(name: string) {
  const tools = await ensureTools({ needs: ["speech"], settings: engineSettingsOf(config, catalog), progress() {} });
  const { attachments } = await understandFiles({
    paths: [sharedPath("media/faults", name)],
    config,
    tools,
    env: {},
    warn() {},
  });
  return attachments[0];
}

const kennedy = /fellow Americans.*do for your country/is;
const cabbage = /cabbage juice.*chemical/is;

test.for([
  ["chained-stereo.ogg", [kennedy, cabbage]],
  ["concat.wav", [kennedy]],
  ["twotrack-default-second.m4a", [kennedy]],
  ["twotrack-speakers.mka", [kennedy, cabbage]],
  ["wechat.amr", [kennedy]],
])("all that is said in %s is written down", async ([name, phrases], context) => {
  needShared(context);
  const attachment = await understand(name);
  for (const phrase of phrases) expect(attachment.text).toMatch(phrase);
  expect(attachment.partial).toBeFalsy();
});

test("sound that starts five seconds into a video is timed from there", async (context) => {
  needShared(context);
  const { segments } = await understand("offset5.mp4");
  expect(Math.abs(segments[0].start - 5.3)).toBeLessThan(0.6);
});

test("words after a jump in the timestamps are timed as a player shows them", async (context) => {
  needShared(context);
  const { text, segments, partial } = await understand("gap20.webm");
  expect(text).toMatch(kennedy);
  expect(segments.at(-1).start).toBeGreaterThan(27);
  expect(segments.at(-1).end).toBeLessThan(31.2);
  expect(partial).toBeFalsy();
});

test("the bundled command decodes SILK", async () => {
  const cwd = scratchFolder();
  await writeFile(join(cwd, "mediabus.config.json5"), settings);
  await writeFile(join(cwd, "note.amr"), (await encode(await samplesIn(englishNote), 16_000)).data);
  const { attachments } = await cliJson(["understand", "note.amr"], { cwd });
  expect(attachments[0].text).toMatch(/weather is lovely/i);
});

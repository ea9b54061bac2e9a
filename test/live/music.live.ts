import { keysSetIn } from "@mediabus/core/keys";
import { listProviders } from "@mediabus/core/music/candidates";
import { catalog } from "@mediabus/runtime/catalog";
import { loadConfigFile } from "@mediabus/runtime/config-file";
import { generateMusicHere } from "@mediabus/runtime/here/music";
import { expect, test } from "vitest";
import { fixture } from "../support/fixtures.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

// Each test makes a real, billed track. It is skipped unless its provider has a key or, for ComfyUI, a workflow in
// mediabus.config.json5.

const { env } = process;
const { config: loaded } = await loadConfigFile();
const config = { ...loaded, music: { ...loaded.music, primary: undefined, fallbacks: [], autoFallback: false } };

const lanes = listProviders({ config, catalog, keyNames: keysSetIn(env) }).providers.flatMap(
  ({ id, needs, capabilities }) =>
    (capabilities.edit.enabled ? ["generate", "edit"] : ["generate"]).map((mode) => ({ id, mode, needs })),
);

test.for(lanes)("$id makes music in $mode mode", { timeout: 800_000 }, async ({ id, mode, needs }, { skip }) => {
  skip(needs !== undefined, needs);
  skip(id === "comfy" && mode === "edit" && !config.music.plugins.comfy.inputImageNodeId, "Set inputImageNodeId.");
  const image = mode === "edit" ? await fixture("photo.png") : undefined;
  const call = { model: id, prompt: "A calm piano loop", instrumental: true, durationSeconds: 30, image };
  const { text, details } = await generateMusicHere({ arguments: call, config, env, directory: scratchFolder() });
  expect(details, text).toMatchObject({ state: "succeeded", applied: { mode } });
  expect(details.tracks[0].durationSeconds).toBeGreaterThan(1);
});

import { engineSettingsOf } from "@mediabus/core/catalog";
import { bundledCommand } from "@mediabus/core/chain/commands";
import type { Entry } from "@mediabus/core/chain/entry";
import { resolveChain } from "@mediabus/core/chain/resolve";
import type { Config } from "@mediabus/core/config";
import { keysSetIn } from "@mediabus/core/keys";
import { type Kind, kinds } from "@mediabus/core/kind";
import { toolsIn } from "@mediabus/core/tools";
import { catalog } from "@mediabus/runtime/catalog";
import { describeFile, isUrl } from "@mediabus/runtime/inputs";
import type { ToolSource } from "@mediabus/runtime/runner/readers";
import { ensureTools, type LocalTools, toolPaths } from "@mediabus/runtime/tools";
import type { Terminal } from "./terminal/terminal.ts";

export function installTools(
  needs: string[],
  config: Config,
  terminal: Terminal,
  { isComplete = false } = {},
): Promise<LocalTools> {
  // A handler on the local stack can fetch a model, but cannot build a program.
  const ahead = needs.includes("emulator") ? ["voice-printer", ...(needs.includes("ocr") ? ["captioner"] : [])] : [];
  return ensureTools({
    needs: [...needs, ...ahead],
    settings: engineSettingsOf(config, catalog),
    isComplete,
    progress: terminal.note,
  });
}

export async function toolSource(config: Config, terminal: Terminal): Promise<ToolSource> {
  // As in our image, where variables name every tool.
  if (process.env.MEDIABUS_TOOLS_INSTALLED) return { paths: toolsIn(process.env), install: async () => {} };
  return {
    paths: await toolPaths(engineSettingsOf(config, catalog)),
    install: async (kind) => void (await installTools(toolsForKinds(config, [kind]), config, terminal)),
  };
}

/** The tools that these kinds of attachment could call for. A photo should not wait for the speech engine's build. */
export function toolsForKinds(config: Config, wanted: readonly Kind[] = kinds): string[] {
  const enabled = wanted.filter((kind) => config.media[kind].enabled);
  if (enabled.length === 0) return [];
  // A video's sound is read beside a description too.
  const views: Kind[] = config.media.video.fallback ? ["image", "audio"] : ["audio"];
  const halves = enabled.includes("video") ? views : [];
  const environment = { catalog, keyNames: keysSetIn(process.env), clis: [] };
  const names = [...enabled, ...halves].flatMap((kind) =>
    resolveChain(config, kind, environment)
      .filter(({ unusable }) => !unusable)
      .flatMap(toolsForEntry),
  );
  return ["ffmpeg", ...new Set(names)];
}

/** Behind a vendor the picture engine mostly reads print, so its gigabyte for captions waits for its first need. */
function toolsForEntry(entry: Entry, place: number): string[] {
  if (entry.type === "engine") return [entry.id === "picture" && place > 0 ? "ocr" : entry.id];
  return entry.type === "cli" && entry.command === bundledCommand ? [bundledCommand] : [];
}

export async function toolsForInputs(config: Config, inputs: readonly string[]): Promise<string[]> {
  // What is behind a URL is unknown until it is fetched.
  if (inputs.some(isUrl)) return toolsForKinds(config);
  return toolsForKinds(config, (await Promise.all(inputs.map((path) => kindsIn(path, config)))).flat());
}

async function kindsIn(path: string, config: Config): Promise<Kind[]> {
  const { kind, ...file } = await describeFile(path);
  if (kind !== "document") return kind ? [kind] : [];
  const { kindsInside } = await import("@mediabus/runtime/kinds-inside");
  return [kind, ...(await kindsInside({ ...file, path }, config, process.env))];
}

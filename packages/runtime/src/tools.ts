import { existsSync } from "node:fs";
import type { EngineSettings } from "@mediabus/core/catalog";
import type { Tools } from "@mediabus/core/tools";
import { engines } from "@mediabus/engines/engines";
import { speakersToolset } from "@mediabus/engines/speakers/setup/toolset";
import { emulatorToolset } from "@mediabus/toolchain/emulator";
import { ffmpegToolset } from "@mediabus/toolchain/ffmpeg";
import type { Progress } from "@mediabus/toolchain/progress";
import { sideBySide, type Tool, type Toolset } from "@mediabus/toolchain/toolset";

export type LocalTools = Tools & { pythonPath: string; nodePath: string };

export const engineIds = engines.map(({ id }) => id);

/** By engine id. An engine that is left out has its defaults. */
type Settings = Record<string, EngineSettings>;

interface ToolRequest {
  /** `ffmpeg`, `emulator`, `speakers`, the ids of engines, and the names of their `parts`. */
  needs: readonly string[];
  settings?: Settings;
  /** Also what would be fetched on first need. */
  isComplete?: boolean;
  progress: Progress;
}

/** Installs whichever of the needed tools are missing. A tool that was not asked for may not be there. */
export async function ensureTools({ needs, settings, isComplete, progress }: ToolRequest): Promise<LocalTools> {
  const installs = [...(await toolsets(settings))].flatMap(([id, { install, installAll = install, parts }]) =>
    Object.entries({ [id]: isComplete ? installAll : install, ...parts }),
  );
  await sideBySide(installs.filter(([name]) => needs.includes(name)).map(([, install]) => install(progress)));
  return toolPaths(settings);
}

/** Where each tool is, or will be. */
export async function toolPaths(settings?: Settings): Promise<LocalTools> {
  const tools = Object.entries(await inspectTools(settings));
  return Object.fromEntries(tools.map(([name, { path }]) => [name, path])) as unknown as LocalTools;
}

/** What is in the cache, by name. It installs nothing and starts nothing. */
export async function inspectTools(settings?: Settings): Promise<Record<string, Tool & { installed: boolean }>> {
  const tools = [...(await toolsets(settings)).values()].flatMap((toolset) => Object.entries(toolset.tools));
  return Object.fromEntries(tools.map(([name, tool]) => [name, { ...tool, installed: existsSync(tool.path) }]));
}

async function toolsets(settings: Settings = {}): Promise<Map<string, Toolset>> {
  const ofEngines = engines.map(async ({ id, toolset }) => [id, await toolset(settings[id] ?? {})] as const);
  return new Map([
    ["ffmpeg", ffmpegToolset()],
    ...(await Promise.all(ofEngines)),
    ["speakers", speakersToolset()],
    ["emulator", emulatorToolset()],
  ]);
}

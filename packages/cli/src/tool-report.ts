import { engineSettingsOf } from "@mediabus/core/catalog";
import type { Config } from "@mediabus/core/config";
import { catalog } from "@mediabus/runtime/catalog";
import { inspectTools } from "@mediabus/runtime/tools";
import { cacheDirectory } from "@mediabus/toolchain/cache";
import { cpuFeatures } from "@mediabus/toolchain/compiler";
import { dim, fields, outcome, table, type View } from "./terminal/view.ts";

export interface ToolReport {
  /** By the name of each path: `ffmpeg`, `whisperCli`, `whisperModel` and so on. */
  tools: Record<string, { path: string; installed: boolean; name?: string; version?: string }>;
  cpuFeatures: string[];
  cacheDirectory: string;
}

/** With no config, the tools of the default one. */
export async function reportTools(config?: Config): Promise<ToolReport> {
  const tools = Object.entries(await inspectTools(config && engineSettingsOf(config, catalog))).map(
    ([key, { path, installed, name, version }]) => [key.replace(/Path$/, ""), { path, installed, name, version }],
  );
  return { tools: Object.fromEntries(tools), cpuFeatures: cpuFeatures(), cacheDirectory: cacheDirectory() };
}

export function toolsView({ tools, cpuFeatures, cacheDirectory }: ToolReport): View {
  const pinned = Object.values(tools).filter(({ name }) => name);
  const rows = pinned.map(({ installed, name = "", version = "", path }) => [
    outcome(installed ? "ok" : "missing"),
    name,
    version,
    dim(installed ? path : "installed on first use, or now by `mediabus setup`"),
  ]);
  return [
    ...table(rows, "  "),
    "",
    ...fields({ "CPU features in use": cpuFeatures.join(" ") || "none", Cache: cacheDirectory }, "  "),
  ];
}

import { existsSync } from "node:fs";
import { defaultWhisperModelSize, type WhisperModelSize } from "@mediabus/core/tools";
import { toolPaths } from "@mediabus/local/toolchain/ensure";
import { inspectTools } from "@mediabus/local/toolchain/inspect";
import { dim, fields, outcome, table, type View } from "./terminal/view.ts";

export interface ToolReport {
  /** By the name of each path: `ffmpeg`, `whisperCli`, `whisperModel` and so on. */
  tools: Record<string, { path: string; installed: boolean; name?: string; version?: string }>;
  cpuFeatures: string[];
  cacheDirectory: string;
}

export function reportTools(model: WhisperModelSize = defaultWhisperModelSize): ToolReport {
  const { tools: pinned, cpuFeatures, cacheDirectory } = inspectTools(model);
  const tools = Object.entries(toolPaths(model)).map(([key, path]) => [
    key.replace(/Path$/, ""),
    { path, installed: existsSync(path), ...pinned.find((tool) => tool.path === path) },
  ]);
  return { tools: Object.fromEntries(tools), cpuFeatures, cacheDirectory };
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

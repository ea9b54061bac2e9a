import { existsSync } from "node:fs";
import { defaultWhisperModelSize, type WhisperModelSize } from "@mediabus/core/tools";
import { cacheDirectory } from "./cache.js";
import { emulatorVersion } from "./emulator.ts";
import { toolPaths } from "./ensure.ts";
import { ffmpegVersion } from "./ffmpeg.ts";
import { isOnSupportedNode, nodeVersion } from "./node.js";
import { whisperCpuFeatures } from "./whisper/cpu.ts";
import { libraryName } from "./whisper/library.ts";

export interface ToolReport {
  cacheDirectory: string;
  /** The vector instructions that whisper.cpp is built to use. */
  cpuFeatures: string[];
  tools: { name: string; version: string; path: string; installed: boolean }[];
}

/** What is in the cache. It installs nothing and starts nothing. */
export function inspectTools(model: WhisperModelSize = defaultWhisperModelSize): ToolReport {
  const paths = toolPaths(model);
  const tools = [
    { name: "Node.js", version: isOnSupportedNode ? process.versions.node : nodeVersion, path: paths.nodePath },
    { name: "ffmpeg", version: ffmpegVersion, path: paths.ffmpegPath },
    { name: "whisper.cpp", version: `${libraryName.split("-")[1]}`, path: paths.whisperEnginePath },
    { name: "Whisper model", version: model, path: paths.whisperModelPath },
    { name: "MiniStack", version: emulatorVersion, path: paths.pythonPath },
  ];
  return {
    cacheDirectory: cacheDirectory(),
    cpuFeatures: whisperCpuFeatures(),
    tools: tools.map((tool) => ({ ...tool, installed: existsSync(tool.path) })),
  };
}

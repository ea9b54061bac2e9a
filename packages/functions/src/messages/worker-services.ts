import { type Tools, toolVariables } from "@mediabus/core/tools";
import type { WorkerServices } from "@mediabus/core/understanding/services";
import { createMediaEngine } from "@mediabus/providers/media-engine";
import * as z from "zod";
import { readKeys } from "../aws/keys.ts";
import { setting } from "../aws/settings.ts";
import { telemetry } from "../aws/telemetry.ts";
import { copyToDisk } from "./copy-to-disk.ts";
import { memoTable } from "./memo-table.ts";
import { messageServices } from "./services.ts";

function toolPath(tool: keyof Tools): string {
  const variable = toolVariables[tool];
  return z.string(`The worker's image must set ${variable}.`).parse(process.env[variable]);
}

export const workerServices: WorkerServices = {
  ...messageServices,
  leaseSeconds: setting("LEASE_SECONDS"),
  memos: memoTable,
  copyToDisk,
  engine: createMediaEngine({
    tools: {
      ffmpegPath: toolPath("ffmpegPath"),
      ffprobePath: toolPath("ffprobePath"),
      whisperEnginePath: toolPath("whisperEnginePath"),
      whisperModelPath: toolPath("whisperModelPath"),
    },
    keys: readKeys,
    keyNames: setting("KEY_NAMES"),
    env: process.env,
    warn: telemetry.warn,
  }),
};

import type { StepServices } from "@mediabus/core/music/step";
import { createHttp } from "@mediabus/providers/http/client";
import { connectMusic } from "@mediabus/providers/music/connect";
import { deployedConfig } from "../aws/deployed-config.ts";
import { readKeys } from "../aws/keys.ts";
import { setting } from "../aws/settings.ts";
import { telemetry } from "../aws/telemetry.ts";
import { copyToDisk } from "../messages/copy-to-disk.ts";
import { taskStore } from "./task-table.ts";
import { trackStore } from "./track-store.ts";

const config = deployedConfig();
const http = createHttp({ env: process.env, warn: telemetry.warn });

/** For one invocation. The images that it fetches stay on disk until `files` is disposed. */
export function stepServices(files: AsyncDisposableStack): StepServices {
  return {
    config,
    telemetry,
    tasks: taskStore,
    tracks: trackStore,
    leaseMs: setting("LEASE_SECONDS") * 1000,
    connect: async (model) => connectMusic(model, { config, keys: await readKeys(), http }),
    async fetchImage({ contentType, bytes, ...location }) {
      return { path: files.use(await copyToDisk(location)).path, contentType, bytes };
    },
  };
}

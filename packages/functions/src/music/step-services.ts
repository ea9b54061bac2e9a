import type { StepServices } from "@mediabus/core/music/step-services";
import { catalog } from "@mediabus/runtime/catalog";
import { musicConnector } from "@mediabus/runtime/connect-music";
import { readKeys } from "../aws/keys.ts";
import { deployedConfig, setting } from "../aws/settings.ts";
import { telemetry } from "../aws/telemetry.ts";
import { usageTable } from "../aws/usage-table.ts";
import { copyToDisk } from "../messages/copy-to-disk.ts";
import { taskStore } from "./task-table.ts";
import { trackStore } from "./track-store.ts";

const config = deployedConfig();
const connect = musicConnector({ config, keys: readKeys, env: process.env, warn: telemetry.warn });

/** For one invocation. The images that it fetches stay on disk until `files` is disposed. */
export function stepServices(files: AsyncDisposableStack): StepServices {
  return {
    config,
    catalog,
    telemetry,
    tasks: taskStore,
    tracks: trackStore,
    ledger: usageTable,
    leaseMs: setting("LEASE_SECONDS") * 1000,
    connect,
    now: () => Date.now(),
    async fetchImage({ contentType, bytes, ...location }) {
      return { path: files.use(await copyToDisk(location)).path, contentType, bytes };
    },
  };
}

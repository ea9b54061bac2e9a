import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { KeyUse } from "@mediabus/core/chain/key-names";
import type { Config } from "@mediabus/core/config";
import type { Kind } from "@mediabus/core/kind";

/** What the config file comes to. */
export interface Deployment {
  config: Config;
  warnings: string[];
  /** The key variables that each use could read. */
  keyNames: Record<KeyUse, string[]>;
  /** Each `provider/model` that the config chooses for each kind's worker. */
  chosenModels: Record<Kind, string[]>;
}

/** The mediabus package's folder. SST bundles this file, so its own URL would not tell. */
export function packageRoot(): string {
  try {
    return dirname(createRequire(join($cli.paths.root, "sst.config.ts")).resolve("mediabus/package.json"));
  } catch {
    throw new Error(`The mediabus package cannot be found from ${$cli.paths.root}. Install it there.`);
  }
}

/** A mistake in the file throws here, before anything is changed. In a checkout, this also builds the handlers. */
export function readDeployment(configFile = ""): Deployment {
  const reader = join(packageRoot(), "packages/local/src/launcher/deployment.js");
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [reader, configFile], {
    cwd: $cli.paths.root,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (status !== 0) throw error ?? new Error(stderr);
  return JSON.parse(stdout);
}

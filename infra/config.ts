import { execFileSync } from "node:child_process";
import type { KeyUse } from "@mediabus/core/chain/key-names";
import type { ParsedConfig } from "@mediabus/core/config/parse";
import type { Kind } from "@mediabus/core/kind";

interface Deployment extends ParsedConfig {
  /** The key variables that each use could read. */
  keyNames: Record<KeyUse, string[]>;
  /** Each `provider/model` that the config chooses for each kind's worker. */
  chosenModels: Record<Kind, string[]>;
}

const onPinnedNode = ["packages/local/src/launcher/develop.js", "node"];
const reader = ["packages/runtime/src/print-deployment.ts", process.env.MEDIABUS_CONFIG ?? ""];

// A mistake in the file throws here, before anything is built or changed.
const printed = execFileSync(process.execPath, [...onPinnedNode, ...reader], { encoding: "utf8", maxBuffer: Infinity });
const deployment: Deployment = JSON.parse(printed);
for (const warning of deployment.warnings) console.warn(warning);

export const { config, keyNames, chosenModels } = deployment;

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Config } from "@mediabus/core/config/config";
import { setting } from "./settings.ts";

/** The config that was checked at deploy time and packed beside the handler. */
export function deployedConfig(): Config {
  const path = setting("CONFIG_PATH") ?? join(process.env.LAMBDA_TASK_ROOT ?? "", "config.json");
  return Config.parse(JSON.parse(readFileSync(path, "utf8")));
}

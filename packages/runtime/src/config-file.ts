import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { ConfigError } from "@mediabus/core/config/config-error";
import { maxConfigBytes } from "@mediabus/core/config/json5";
import { type ParsedConfig, parseConfig } from "@mediabus/core/config/parse";
import { retirementWarnings } from "@mediabus/core/config/retirements";
import { decodeText } from "@mediabus/core/parsing/decode-text";
import { catalog } from "./catalog.ts";

const defaultNames = ["mediabus.config.json5", "mediabus.config.json"];

/** Loads the named config, or else the one in the working folder. With neither, every setting has its default. */
export async function loadConfigFile(named?: string): Promise<ParsedConfig & { path?: string }> {
  const found = named ?? defaultNames.find((name) => existsSync(name));
  if (found === undefined) return parseConfig("{}", catalog);
  const path = resolveFrom(".", found);
  try {
    const { config, warnings } = parseConfig(readText(path), catalog, (workflow) =>
      readText(resolveFrom(dirname(path), workflow)),
    );
    return { config, warnings: [...warnings, ...retirementWarnings(config, catalog, new Date())], path };
  } catch (error) {
    throw error instanceof ConfigError ? new ConfigError(error.problems, path) : error;
  }
}

function resolveFrom(directory: string, path: string): string {
  return resolve(directory, path.replace(/^~(?=[\\/])/, homedir));
}

function readText(path: string): string {
  const text = decodeText(readBytes(path));
  if (text === undefined) throw new ConfigError([`${path} is not UTF-8 text. Save it as UTF-8.`]);
  return text;
}

function readBytes(path: string): Uint8Array {
  try {
    if (statSync(path).size <= maxConfigBytes) return readFileSync(path);
  } catch (error) {
    throw new ConfigError([`${path} cannot be read (${(error as NodeJS.ErrnoException).code}). Check the path.`]);
  }
  throw new ConfigError([`${path} is over 1 MiB. Make it smaller.`]);
}

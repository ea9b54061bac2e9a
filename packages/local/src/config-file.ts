import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { ConfigError } from "@mediabus/core/config/config-error";
import { maxConfigBytes } from "@mediabus/core/config/json5";
import { type ParsedConfig, parseConfig } from "@mediabus/core/config/parse";

const defaultNames = ["mediabus.config.json5", "mediabus.config.json"];

/** Loads the named config, or else the one in the working folder. With neither, every setting has its default. */
export async function loadConfigFile(named?: string): Promise<ParsedConfig & { path?: string }> {
  const found = named ?? defaultNames.find((name) => existsSync(name));
  if (found === undefined) return parseConfig("{}");
  const path = resolveFrom(".", found);
  try {
    return { ...parseConfig(readText(path), (workflow) => readText(resolveFrom(dirname(path), workflow))), path };
  } catch (error) {
    throw error instanceof ConfigError ? new ConfigError(error.problems, path) : error;
  }
}

function resolveFrom(directory: string, path: string): string {
  return resolve(directory, path.replace(/^~(?=[\\/])/, homedir));
}

function readText(path: string): string {
  let problem = "is over 1 MiB. Make it smaller.";
  try {
    if (statSync(path).size <= maxConfigBytes)
      return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    problem =
      error instanceof TypeError ? "is not UTF-8 text. Save it as UTF-8." : `cannot be read (${code}). Check the path.`;
  }
  throw new ConfigError([`${path} ${problem}`]);
}

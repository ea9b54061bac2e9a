import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { ConfigError } from "@mediabus/core/config/config-error";
import type { ConfigPart } from "@mediabus/core/config/includes";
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
    const { config, warnings } = parseFile(path);
    return { config, warnings: [...warnings, ...retirementWarnings(config, catalog, new Date())], path };
  } catch (error) {
    throw error instanceof ConfigError ? new ConfigError(error.problems, path) : error;
  }
}

function parseFile(path: string): ParsedConfig {
  const source = partAt(path, dirname(path));
  const readFile = (workflow: string): string => readText(resolveFrom(dirname(path), workflow));
  return parseConfig(source.text, catalog, { source, readFile, env: process.env });
}

function partAt(path: string, root: string): ConfigPart {
  return {
    text: readText(path),
    name: realPathOf(path),
    include(named) {
      const target = resolveFrom(dirname(path), named);
      // As in OpenClaw, and through links too.
      if (relative(realPathOf(root), realPathOf(target)).split(sep)[0] === "..") {
        throw new ConfigError([`${target} lies outside the config's folder. Move it into ${root}.`]);
      }
      // A pipe would never end.
      if (existsSync(target) && !statSync(target).isFile()) throw new ConfigError([`${target} is not a file.`]);
      return partAt(target, root);
    },
  };
}

/** A path that leads nowhere is left for its reader to explain. */
function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return join(realPathOf(dirname(path)), basename(path));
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

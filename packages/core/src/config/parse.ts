import type { Catalog } from "../catalog.ts";
import { Config } from "../config.ts";
import type { Keys } from "../keys.ts";
import { plainWords, problemsOf } from "../parsing/problems.ts";
import { moveBareOptions } from "./bare-options.ts";
import { ConfigError } from "./config-error.ts";
import { configFileOf } from "./file.ts";
import { type ConfigPart, resolveIncludes } from "./includes.ts";
import { parseJson5 } from "./json5.ts";
import { normaliseMedia, normaliseProviders } from "./normalise-media.ts";
import { normaliseMusic, type ReadFile } from "./normalise-music.ts";
import { sharedSecretProblems } from "./shared-secrets.ts";
import { substituteVariables } from "./substitute.ts";
import { warningsOf } from "./warnings.ts";

export interface ParsedConfig {
  config: Config;
  /** Settings that load, but will not do what their writer is likely to expect. */
  warnings: string[];
}

/** What a config may refer to outside its own text. */
interface Surroundings {
  /** Gives the text of a file that a plugin's section names. */
  readFile?: ReadFile;
  /** The file that the text came from, for `$include`. */
  source?: ConfigPart;
  env?: Keys;
}

/** Reads a config's text, or throws a `ConfigError`. */
export function parseConfig(
  text: string,
  catalog: Catalog,
  { readFile, source, env = {} }: Surroundings = {},
): ParsedConfig {
  const isBlank = text.replace(/^[ \t]*\/\/.*$/gm, "").trim() === "";
  const schema = configFileOf(catalog);
  const whole = resolveIncludes(isBlank ? {} : parseJson5(text, "The file"), schema, source);
  const { value: written, warnings: unfilled } = substituteVariables(whole, schema, env);
  moveBareOptions(written, catalog);
  const { data: file, error } = schema.safeParse(written, { error: plainWords });
  if (error) throw new ConfigError([...unfilled, ...problemsOf(error)]);
  // Parsing drops every key that `Config` does not name, so nothing else in the file can reach a deployment.
  const config = Config.parse({
    formatVersion: 1,
    retentionDays: file.retentionDays,
    tenants: file.tenants,
    media: normaliseMedia(file, written, catalog),
    providers: normaliseProviders(file, catalog),
    music: normaliseMusic(file, catalog, readFile),
  });
  const problems = sharedSecretProblems(config, catalog);
  if (problems.length > 0) throw new ConfigError(problems);
  const warnings = isBlank
    ? ["The config is empty, so every setting has its default."]
    : [...unfilled, ...warningsOf(written, file, config, catalog)];
  return { config, warnings };
}

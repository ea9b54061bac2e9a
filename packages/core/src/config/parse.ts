import type { Catalog } from "../catalog.ts";
import { Config } from "../config.ts";
import { plainWords, problemsOf } from "../parsing/problems.ts";
import { ConfigError } from "./config-error.ts";
import { ConfigFile } from "./file.ts";
import { parseJson5 } from "./json5.ts";
import { normaliseMedia, normaliseProviders } from "./normalise-media.ts";
import { normaliseMusic, type ReadFile } from "./normalise-music.ts";
import { warningsOf } from "./warnings.ts";

export interface ParsedConfig {
  config: Config;
  /** Settings that load, but will not do what their writer is likely to expect. */
  warnings: string[];
}

/** Reads a config's text, or throws a `ConfigError`. `readFile` gives the text of ComfyUI's `workflowPath`. */
export function parseConfig(text: string, catalog: Catalog, readFile?: ReadFile): ParsedConfig {
  const isBlank = text.replace(/^[ \t]*\/\/.*$/gm, "").trim() === "";
  const written = isBlank ? {} : parseJson5(text, "The file");
  const { data: file, error } = ConfigFile.safeParse(written, { error: plainWords });
  if (error) throw new ConfigError(problemsOf(error));
  // Parsing drops every key that `Config` does not name, so nothing else in the file can reach a deployment.
  const config = Config.parse({
    formatVersion: 1,
    retentionDays: file.retentionDays,
    media: normaliseMedia(file, written, catalog),
    providers: normaliseProviders(file, catalog),
    music: normaliseMusic(file, catalog, readFile),
  });
  const warnings = isBlank
    ? ["The config is empty, so every setting has its default."]
    : warningsOf(written, file, config, catalog);
  return { config, warnings };
}

import { type Catalog, pluginsIn, splitModelReference } from "../catalog.ts";
import type { Config } from "../config.ts";
import type { ConfigFile } from "./file.ts";
import { parseJson5 } from "./json5.ts";
import { headerTemplates } from "./normalise-headers.ts";
import { choiceOf, normaliseProviders } from "./normalise-media.ts";

/** Gives the text of a file that the config names, or throws a `ConfigError`. */
export type ReadFile = (path: string) => string;

export function normaliseMusic(file: ConfigFile, catalog: Catalog, readFile: ReadFile | undefined): Config["music"] {
  const { defaults } = file.agents;
  const {
    primary,
    fallbacks = [],
    timeoutMs,
    prices,
  } = choiceOf(defaults.mediaModels.music ?? defaults.musicGenerationModel);
  const replyModel = choiceOf(defaults.model).primary;
  return {
    primary,
    fallbacks,
    timeoutMs,
    prices,
    autoFallback: defaults.mediaGenerationAutoProviderFallback,
    defaultProvider: replyModel && splitModelReference(replyModel, catalog).provider,
    plugins: normalisePlugins(file, catalog, readFile),
  };
}

function normalisePlugins(
  file: ConfigFile,
  catalog: Catalog,
  readFile: ReadFile | undefined,
): Config["music"]["plugins"] {
  const providers = normaliseProviders(file, catalog);
  const readJson = readFile && ((path: string, subject: string): unknown => parseJson5(readFile(path), subject));
  const plugins = pluginsIn(catalog).flatMap(([id, plugin]) => {
    const section = file.plugins.entries[id];
    const headers = { ...providers[id]?.headers, ...headerTemplates(section?.config.headers) };
    const settings = section && plugin.settingsOf(section, { baseUrl: providers[id]?.baseUrl, headers, readJson });
    return settings ? [[id, settings] as const] : [];
  });
  return Object.fromEntries(plugins);
}

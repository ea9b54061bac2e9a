import { type Catalog, musicVendorOf, pluginsIn, providerIdOf, readingVendorsIn, vendorOf } from "../catalog.ts";
import { isPreferred, withBundled } from "../chain/resolve.ts";
import { entryOf } from "../chain/to-entry.ts";
import type { Config } from "../config.ts";
import { keyVariablesOf } from "../keys.ts";
import { type Kind, kinds } from "../kind.ts";
import { candidateModels } from "../music/candidates.ts";
import { nearestName, quoteName, suggestName } from "../parsing/nearest-name.ts";
import { formatPath } from "../parsing/problems.ts";
import { budgetWarnings } from "./budget-warnings.ts";
import type { ConfigFile } from "./file.ts";
import { idleWarnings } from "./idle-settings.ts";
import { misplacedWarnings } from "./misplaced.ts";
import { headerTemplate } from "./normalise-headers.ts";
import type { Path } from "./read-parts.ts";
import { scopeWarnings } from "./scope-warnings.ts";

interface Section {
  provider?: string;
  apiKey?: unknown;
  request?: unknown;
  asyncCompletion?: unknown;
  headers?: Record<string, unknown>;
  providerOptions?: Record<string, unknown>;
}

/** Settings that load, but will not do what their writer is likely to expect. */
export function warningsOf(written: unknown, file: ConfigFile, config: Config, catalog: Catalog): string[] {
  const warnings = [
    ...misplacedWarnings(file, catalog),
    ...idleWarnings(written, config, catalog),
    ...sectionsOf(file, catalog).flatMap(([path, section]) => [
      ...unreadWarnings(path, section, catalog),
      ...optionWarnings(path, section, config, catalog),
    ]),
    ...dialectWarnings(file, catalog),
    ...kinds
      .filter((kind) => config.media[kind].enabled)
      .flatMap((kind) => [...kindWarnings(file, config, kind, catalog), ...entryWarnings(config, kind, catalog)]),
    ...musicWarnings(config, catalog),
    ...budgetWarnings(config, catalog),
  ];
  return [...new Set(warnings)];
}

function sectionsOf({ tools: { media }, models, plugins }: ConfigFile, catalog: Catalog): [Path, Section][] {
  const withModels = (path: Path, section: Section & { models: Section[] }): [Path, Section][] => [
    [path, section],
    ...section.models.map((model, index): [Path, Section] => [[...path, "models", index], model]),
  ];
  return [
    ...withModels(["tools", "media"], media),
    ...kinds.flatMap((kind) => withModels(["tools", "media", kind], media[kind])),
    ...Object.entries(models.providers).map(([provider, { apiKey, headers }]): [Path, Section] => [
      ["models", "providers", provider],
      { provider, apiKey, headers },
    ]),
    ...pluginsIn(catalog).map(([provider]): [Path, Section] => [
      ["plugins", "entries", provider, "config"],
      { ...plugins.entries[provider]?.config, provider },
    ]),
  ];
}

function* unreadWarnings(path: Path, section: Section, catalog: Catalog): Generator<string> {
  const at = (...keys: string[]): string => formatPath([...path, ...keys]);
  if (section.apiKey !== undefined) {
    const [variable] = keyVariablesOf(providerIdOf(section.provider ?? "provider", catalog), catalog);
    yield `${at("apiKey")} is never read or deployed. Set ${variable} instead.`;
  }
  for (const key of ["request", "asyncCompletion"] as const) {
    if (section[key] !== undefined) yield `${at(key)} has no effect in mediabus.`;
  }
  for (const [name, value] of Object.entries(section.headers ?? {})) {
    if (headerTemplate(value) !== undefined) continue;
    yield `${at("headers", name)} is left out: only variables are looked up. Write \${NAME}, in capitals.`;
  }
}

function* optionWarnings(
  path: Path,
  { provider, providerOptions = {} }: Section,
  config: Config,
  catalog: Catalog,
): Generator<string> {
  const entries = kinds.flatMap((kind) => config.media[kind].models);
  const known = [
    ...catalog.vendors.map(({ id }) => id),
    ...Object.keys(config.providers),
    ...entries.flatMap((entry) => (entry.type === "provider" ? entry.provider : [])),
  ];
  const ids = provider ? [providerIdOf(provider, catalog)] : [...new Set(known)];
  for (const id of Object.keys(providerOptions).filter((id) => !ids.includes(providerIdOf(id, catalog)))) {
    yield `${formatPath([...path, "providerOptions", id])} matches no provider here. ${suggestName(id, ids)}`;
  }
}

function* dialectWarnings({ models }: ConfigFile, catalog: Catalog): Generator<string> {
  for (const [id, { api, baseUrl }] of Object.entries(models.providers)) {
    if (!api || api === "openai-completions" || !baseUrl || vendorOf(id, catalog)) continue;
    yield `${formatPath(["models", "providers", id, "api"])} is ignored: mediabus calls this server in OpenAI's chat dialect. To read media with it, give an entry the baseUrl at which it speaks that.`;
  }
}

function* kindWarnings(file: ConfigFile, config: Config, kind: Kind, catalog: Catalog): Generator<string> {
  const path = `tools.media.${kind}`;
  const { models, scope, preferredModel } = config.media[kind];
  yield* scopeWarnings(scope, `${path}.scope`);
  for (const [index, model] of file.tools.media[kind].models.entries()) {
    if (model.capabilities?.includes(kind) === false) {
      yield `${path}.models[${index}] is never used: its capabilities leave out ${kind}.`;
    }
  }
  const chain = withBundled(models, config, kind, catalog);
  if (
    preferredModel &&
    models.length > 0 &&
    !chain.some((model) => isPreferred(model, preferredModel, kind, catalog))
  ) {
    yield `${path}.preferredModel matches no ${kind} entry. Add that entry, or correct the name.`;
  }
}

function* entryWarnings(config: Config, kind: Kind, catalog: Catalog): Generator<string> {
  const ids = readingVendorsIn(catalog).map(({ id }) => id);
  for (const model of config.media[kind].models) {
    const entry = entryOf(model, config, kind, { catalog, keyNames: new Set() });
    const isStranger = entry.type === "provider" && !entry.baseUrl && !vendorOf(entry.provider, catalog);
    const meant = isStranger && nearestName(entry.provider, ids);
    if (meant) yield `${model.origin}.provider is not a built-in provider. Did you mean "${meant}"?`;
    else if (entry.unusable && entry.unusable.reason !== "noKey") yield `${model.origin}: ${entry.unusable.message}`;
  }
}

function* musicWarnings(config: Config, catalog: Catalog): Generator<string> {
  for (const model of candidateModels({ config, catalog, keyNames: new Set() })) {
    const vendor = musicVendorOf(model, catalog);
    const named = `agents.defaults names the music model ${quoteName(model)}`;
    if (!vendor) yield `${named}, which no provider has.`;
    else if (vendor.music.plugin && !config.music.plugins[vendor.id])
      yield `${named}, but plugins.entries.${vendor.id} gives it no ${vendor.music.plugin.needs}.`;
  }
  for (const [id, { problem }] of Object.entries(config.music.plugins)) {
    if (problem) yield `plugins.entries.${id}.config.music cannot run. ${problem}`;
  }
}

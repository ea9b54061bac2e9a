import { type Capability, capabilities } from "../capability.ts";
import { providerIdOf, vendorOf, vendors } from "../chain/catalog.ts";
import { keyVariablesOf } from "../chain/key-variables.ts";
import { isPreferred } from "../chain/preferred.ts";
import { entryOf } from "../chain/to-entry.ts";
import { candidateModels } from "../music/candidates.ts";
import { providerOf } from "../music/catalog.ts";
import { workflowProblem } from "../music/workflow.ts";
import { nearestName, quoteName, suggestName } from "../parsing/nearest-name.ts";
import { formatPath } from "../parsing/problems.ts";
import type { Config } from "./config.ts";
import type { ConfigFile } from "./file.ts";
import { misplacedWarnings } from "./misplaced.ts";
import { isReference } from "./normalise-media.ts";

type Path = (string | number)[];

interface Section {
  provider?: string;
  apiKey?: unknown;
  request?: unknown;
  asyncCompletion?: unknown;
  headers?: Record<string, unknown>;
  providerOptions?: Record<string, unknown>;
}

/** Settings that load, but will not do what their writer is likely to expect. */
export function warningsOf(file: ConfigFile, config: Config): string[] {
  const warnings = [
    ...misplacedWarnings(file),
    ...sectionsOf(file).flatMap(([path, section]) => [
      ...unreadWarnings(path, section),
      ...optionWarnings(path, section, config),
    ]),
    ...dialectWarnings(file),
    ...capabilities
      .filter((capability) => config.media[capability].enabled)
      .flatMap((capability) => [...capabilityWarnings(file, config, capability), ...entryWarnings(config, capability)]),
    ...musicWarnings(config),
  ];
  return [...new Set(warnings)];
}

function sectionsOf({ tools: { media }, models, plugins }: ConfigFile): [Path, Section][] {
  const withModels = (path: Path, section: Section & { models: Section[] }): [Path, Section][] => [
    [path, section],
    ...section.models.map((model, index): [Path, Section] => [[...path, "models", index], model]),
  ];
  return [
    ...withModels(["tools", "media"], media),
    ...capabilities.flatMap((capability) => withModels(["tools", "media", capability], media[capability])),
    ...Object.entries(models.providers).map(([provider, { apiKey, headers }]): [Path, Section] => [
      ["models", "providers", provider],
      { provider, apiKey, headers },
    ]),
    [["plugins", "entries", "comfy", "config"], { ...plugins.entries.comfy.config, provider: "comfy" }],
  ];
}

function* unreadWarnings(path: Path, section: Section): Generator<string> {
  const at = (...keys: string[]): string => formatPath([...path, ...keys]);
  if (section.apiKey !== undefined) {
    const [variable] = keyVariablesOf(providerIdOf(section.provider ?? "provider"));
    yield `${at("apiKey")} is never read or deployed. Set ${variable} instead.`;
  }
  for (const key of ["request", "asyncCompletion"] as const) {
    if (section[key] !== undefined) yield `${at(key)} has no effect in mediabus.`;
  }
  for (const [name, value] of Object.entries(section.headers ?? {})) {
    if (isReference(value)) yield `${at("headers", name)} is left out: references are not looked up. Write the value.`;
  }
}

function* optionWarnings(path: Path, { provider, providerOptions = {} }: Section, config: Config): Generator<string> {
  const entries = capabilities.flatMap((capability) => config.media[capability].models);
  const known = [
    ...vendors.map(({ id }) => id),
    ...Object.keys(config.providers),
    ...entries.flatMap((entry) => (entry.type === "provider" ? entry.provider : [])),
  ];
  const ids = provider ? [providerIdOf(provider)] : [...new Set(known)];
  for (const id of Object.keys(providerOptions).filter((id) => !ids.includes(providerIdOf(id)))) {
    yield `${formatPath([...path, "providerOptions", id])} matches no provider here. ${suggestName(id, ids)}`;
  }
}

function* dialectWarnings({ models }: ConfigFile): Generator<string> {
  for (const [id, { api, baseUrl }] of Object.entries(models.providers)) {
    if (!api || api === "openai-completions" || !baseUrl || vendorOf(id)) continue;
    yield `${formatPath(["models", "providers", id, "api"])} is ignored: mediabus calls this server in OpenAI's chat dialect. To read media with it, give an entry the baseUrl at which it speaks that.`;
  }
}

function* capabilityWarnings(file: ConfigFile, config: Config, capability: Capability): Generator<string> {
  const path = `tools.media.${capability}`;
  const { models, baseUrl, headers = {}, attachments, preferredModel } = config.media[capability];
  const providers = models.filter((model) => model.type === "provider");
  const detectable = models.length > 0 ? [] : vendors.filter((vendor) => vendor.models[capability]).map(({ id }) => id);
  const inheritors = {
    baseUrl: baseUrl ? providers.filter((model) => !model.baseUrl) : undefined,
    headers: Object.keys(headers).length > 0 ? providers : undefined,
  };
  for (const [setting, entries] of Object.entries(inheritors)) {
    const ids = new Set(entries && [...entries.map((model) => model.provider), ...detectable]);
    if (ids.size < 2) continue;
    yield `${path}.${setting} applies to ${[...ids].join(", ")}, so one vendor's secrets can reach another. Move it to an entry, or to models.providers.<id>.`;
  }
  if (attachments.mode === "first" && attachments.maxAttachments > 1) {
    yield `${path}.attachments.maxAttachments has no effect without mode: "all".`;
  }
  for (const [index, model] of file.tools.media[capability].models.entries()) {
    if (model.capabilities?.includes(capability) === false) {
      yield `${path}.models[${index}] is never used: its capabilities leave out ${capability}.`;
    }
  }
  if (preferredModel && models.length > 0 && !models.some((model) => isPreferred(model, preferredModel, capability))) {
    yield `${path}.preferredModel matches no ${capability} entry. Add that entry, or correct the name.`;
  }
}

function* entryWarnings(config: Config, capability: Capability): Generator<string> {
  const ids = vendors.map(({ id }) => id);
  for (const model of config.media[capability].models) {
    const entry = entryOf(model, config, capability, new Set());
    const isStranger = entry.type === "provider" && !entry.baseUrl && !vendorOf(entry.provider);
    const meant = isStranger && nearestName(entry.provider, ids);
    if (meant) yield `${model.origin}.provider is not a built-in provider. Did you mean "${meant}"?`;
    else if (entry.unusable && entry.unusable.reason !== "noKey") yield `${model.origin}: ${entry.unusable.message}`;
  }
}

function* musicWarnings(config: Config): Generator<string> {
  for (const model of candidateModels({ config, keyNames: new Set() })) {
    if (!providerOf(model)) yield `agents.defaults names the music model ${quoteName(model)}, which no provider has.`;
  }
  const problem = config.music.comfy && workflowProblem(config.music.comfy);
  if (problem) yield `plugins.entries.comfy.config.music cannot run. ${problem}`;
}

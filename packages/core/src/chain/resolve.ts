import { type Catalog, providerIdOf, splitModelReference, vendorOf } from "../catalog.ts";
import type { Config, Model } from "../config.ts";
import type { Kind } from "../kind.ts";
import { bundledCommand, commandName } from "./commands.ts";
import { detectModels } from "./detect.ts";
import type { ChainEnvironment, Entry } from "./entry.ts";
import { lacksTimes } from "./times.ts";
import { entryOf } from "./to-entry.ts";
import { translating } from "./translation.ts";

/** The entries to try for one kind of attachment, in order. A disabled kind has none. */
export function resolveChain(
  config: Config,
  kind: Kind,
  environment: ChainEnvironment,
  activeModel = config.media.activeModel,
): Entry[] {
  const { catalog } = environment;
  const { enabled, models: configured, preferredModel } = config.media[kind];
  if (!enabled) return [];
  const listed = configured.length > 0 ? configured : detectModels(config, kind, environment, activeModel);
  const rank = (model: Model): number => (preferredModel && isPreferred(model, preferredModel, kind, catalog) ? 0 : 1);
  const ordered = withBundled(listed, config, kind, catalog).toSorted((a, b) => rank(a) - rank(b));
  const asListed = ordered.map((model) => entryOf(model, config, kind, environment));
  const entries =
    kind === "audio" && config.media.audio.translates ? asListed.map((entry) => translating(entry, catalog)) : asListed;
  const lag = (entry: Entry): number => Number(lacksTimes(entry, config, catalog));
  return withoutRepeats(entries).sort((a, b) => lag(a) - lag(b));
}

const spared = { reason: "notSelected", message: "It gets only the first attachment of this kind." } as const;

/** The chain of a kind, for one attachment or a piece of it. */
export function chainOf(
  kind: Kind,
  { activeModel, isForEngines }: { activeModel?: string; isForEngines?: boolean },
  config: Config,
  environment: ChainEnvironment,
): Entry[] {
  return resolveChain(config, kind, environment, activeModel).map((entry) =>
    isForEngines && entry.type !== "engine" ? { ...entry, unusable: entry.unusable ?? spared } : entry,
  );
}

/** Adds to a list what comes with us: the program that `preferredModel` names, and the kind's engines. */
export function withBundled(models: Model[], config: Config, kind: Kind, catalog: Catalog): Model[] {
  const { preferredModel = "" } = config.media[kind];
  const program: Model = {
    type: "cli",
    command: bundledCommand,
    args: [],
    origin: `tools.media.${kind}.preferredModel`,
  };
  const isNamed = (model: Model): boolean => isPreferred(model, preferredModel, kind, catalog);
  const isLacking = kind === "audio" && isNamed(program) && !models.some(isNamed);
  return withEngines(isLacking ? [...models, program] : models, config, kind, catalog);
}

/** Ends a list in its kind's engines, unless it names them or the config turns that off. */
function withEngines(models: Model[], config: Config, kind: Kind, { engines }: Catalog): Model[] {
  const section = config.media[kind];
  if ("localFallback" in section && !section.localFallback) return models;
  const missing = engines.filter(
    ({ id, kinds }) => kinds.includes(kind) && !models.some((model) => model.type === "engine" && model.id === id),
  );
  return [...models, ...missing.map(({ id }): Model => ({ type: "engine", id, origin: "the bundled fallback" }))];
}

/** Whether `preferredModel` names this entry: as `provider/model`, a bare model, or with its type as in `cli:whisper`. */
export function isPreferred(entry: Model, preferredModel: string, kind: Kind, catalog: Catalog): boolean {
  const command = commandName(preferredModel.replace(/^cli:/, ""));
  if (entry.type === "cli") return command === commandName(entry.command);
  if (entry.type === "engine") return preferredModel === `engine:${entry.id}`;
  if (preferredModel.startsWith("provider:")) return providerIdOf(preferredModel.slice(9), catalog) === entry.provider;
  const model = entry.model ?? vendorOf(entry.provider, catalog)?.models[kind];
  const reference = splitModelReference(preferredModel, catalog);
  return preferredModel === model || (reference.provider === entry.provider && reference.model === model);
}

/** The very same request would only fail the same way again. */
function withoutRepeats(entries: Entry[]): Entry[] {
  const alike = Map.groupBy(entries, (entry) => JSON.stringify({ ...entry, origin: undefined }));
  return [...alike.values()].flatMap((group) => group.slice(0, 1));
}

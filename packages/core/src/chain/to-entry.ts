import { type Catalog, engineOf, isOwnServer, modelThatReads, type Vendor, vendorOf } from "../catalog.ts";
import type { Config, EngineModel, Model, ProviderModel } from "../config.ts";
import { missingSecret } from "../header-secrets.ts";
import { keyVariablesOf } from "../keys.ts";
import { type Kind, kindFacts } from "../kind.ts";
import { commandName, isSpeechCommand, speechCommandMaxSeconds } from "./commands.ts";
import type { ChainEnvironment, EngineEntry, Entry, ProviderEntry } from "./entry.ts";

type Environment = Pick<ChainEnvironment, "catalog" | "keyNames">;
type OwnFields<Typed> = Omit<Typed, "kind" | "origin" | "maxBytes" | "timeoutSeconds" | "isMaxCharsDefault" | "isPaid">;

export const onlyWhole = unsupported("It reads only whole documents.");

/** Settles each setting of an entry: its own value wins over the kind's, which wins over the default. */
export function entryOf(model: Model, config: Config, kind: Kind, environment: Environment): Entry {
  const section = config.media[kind];
  const defaults = { ...kindFacts[kind].defaults, ...section.defaults };
  // The defaults are there to bound what is paid for.
  const isUnbounded = model.type === "engine" && fallsBackOnEngines(config, kind);
  const timeoutSeconds = model.timeoutSeconds ?? section.timeoutSeconds;
  const maxChars = model.maxChars ?? section.maxChars ?? defaults.maxChars;
  const prompt = (model.prompt ?? section.prompt)?.trim() || undefined;
  const language = model.language ?? section.language;
  const settings = {
    kind,
    origin: model.origin,
    prompt: promptFor(kind, prompt, maxChars),
    language: language === "auto" ? undefined : language,
    ...(kind === "audio" && { words: config.media.audio.words, speakers: config.media.audio.speakers }),
    ...(kind === "audio" && config.media.audio.languages && { languages: config.media.audio.languages }),
    maxChars,
    isMaxCharsDefault: (model.maxChars ?? section.maxChars) === undefined,
    maxBytes: model.maxBytes ?? section.maxBytes ?? (isUnbounded ? Infinity : defaults.maxBytes),
    maxSeconds:
      model.maxSeconds ??
      section.maxSeconds ??
      (kind === "audio" ? maxSecondsOf(model, environment.catalog) : undefined),
    timeoutSeconds: timeoutSeconds ?? defaults.timeoutSeconds,
    price: model.price,
    isPaid: model.price !== undefined || callsVendor(model, environment.catalog),
  };
  const refusal = kind === "document" && config.media.document.pages && { unusable: onlyWhole };
  if (model.type === "provider")
    return { ...settings, ...providerFields(model, config, kind, environment), ...refusal };
  if (model.type === "engine") {
    const isTimeoutForStalls = isUnbounded && timeoutSeconds === undefined;
    return { ...settings, ...engineFields(model, config, kind, environment.catalog), isTimeoutForStalls };
  }
  const { command, args } = model;
  return { ...settings, type: "cli", label: commandName(command), command, args, ...refusal };
}

/** Whether our engines read what vendors and programs leave of a kind. */
export function fallsBackOnEngines({ media }: Config, kind: Kind): boolean {
  if (kind !== "video") return media[kind].localFallback;
  return media.video.fallback && (media.image.localFallback || media.audio.localFallback);
}

/** A vendor's own program spends its key too. */
export function callsVendor(model: Model, { vendors }: Catalog): boolean {
  if (model.type !== "cli") return model.type === "provider";
  return vendors.some(({ commands }) => commands?.includes(commandName(model.command)));
}

function promptFor(kind: Kind, configured: string | undefined, maxChars: number | undefined): string | undefined {
  if (kind === "document") return configured ?? "Give all of the document's text as Markdown, and nothing else.";
  if (!kindFacts[kind].isDescribed) return configured;
  return `${configured ?? `Describe the ${kind}.`} Respond in at most ${maxChars} characters.`;
}

function maxSecondsOf(model: Model, catalog: Catalog): number | undefined {
  if (model.type === "cli") return isSpeechCommand(model.command) ? speechCommandMaxSeconds : undefined;
  if (model.type === "engine") return engineOf(model.id, catalog).maxSeconds;
  const vendor = vendorOf(model.provider, catalog);
  const families = Object.entries(vendor?.maxSecondsByModelPrefix ?? {});
  return families.find(([prefix]) => model.model?.startsWith(prefix))?.[1] ?? vendor?.maxSeconds;
}

function engineFields({ id }: EngineModel, config: Config, kind: Kind, catalog: Catalog): OwnFields<EngineEntry> {
  const engine = engineOf(id, catalog);
  const settings = engine.settingsOf(config);
  const label = engine.labelOf(settings);
  const misplaced = unsupported(`${label} reads only ${engine.kinds.join(" and ")}. Move it to that list.`);
  return {
    type: "engine",
    id,
    settings,
    label,
    followsLanguageChanges: engine.followsLanguageChanges,
    unusable: engine.kinds.includes(kind) ? undefined : misplaced,
  };
}

function providerFields(
  model: ProviderModel,
  config: Config,
  kind: Kind,
  { keyNames, catalog }: Environment,
): OwnFields<ProviderEntry> {
  const { provider } = model;
  const section = config.media[kind];
  const vendor = vendorOf(provider, catalog);
  const modelId = modelThatReads(model.model, kind, vendor);
  const baseUrl = model.baseUrl ?? section.baseUrl ?? config.providers[provider]?.baseUrl ?? vendor?.baseUrl;
  const variables = keyVariablesOf(provider, catalog, model);
  const keyName = variables.find((variable) => keyNames.has(variable));
  const needsKey = model.profile !== undefined || !(vendor?.isKeyOptional || isOwnServer(baseUrl, vendor));
  const headers = headersOf(model, config, kind);
  const unusable = (): Entry["unusable"] => {
    if (!canServe(vendor, kind, baseUrl)) {
      const remedy = !vendor && kind === "audio" ? "Give it the baseUrl of an OpenAI-compatible server" : "Use another";
      return unsupported(`The provider ${provider} does not read ${kind}. ${remedy}.`);
    }
    if (isBlind(model, config, kind)) {
      return unsupported(`models.providers.${provider} declares no image input for ${modelId}. Choose another model.`);
    }
    if (!modelId) return { reason: "noModel", message: `${provider} has no default ${kind} model. Name one.` };
    if (needsKey && !keyName) return { reason: "noKey", message: `Set ${variables.join(" or ")}.` };
    const secret = missingSecret(headers, keyNames);
    return secret && { reason: "noKey", message: secret.message };
  };
  return {
    type: "provider",
    label: modelId ? `${provider}/${modelId}` : provider,
    provider,
    model: modelId ?? "",
    baseUrl,
    headers,
    options: { ...section.providerOptions?.[provider], ...model.providerOptions?.[provider] },
    keyName: keyName ?? (needsKey ? variables[0] : undefined),
    unusable: unusable(),
  };
}

/** With their secrets still to be filled in. */
export function headersOf(
  { provider, headers }: Pick<ProviderModel, "provider" | "headers">,
  config: Config,
  kind: Kind,
): Record<string, string> {
  return { ...config.providers[provider]?.headers, ...config.media[kind].headers, ...headers };
}

/** Any provider may have an image model in pi-ai's registry, and any server may imitate OpenAI's transcription. */
function canServe(vendor: Vendor | undefined, kind: Kind, baseUrl: string | undefined): boolean {
  if (kind === "image") return true;
  return vendor ? kind in vendor.models : kind === "audio" && baseUrl !== undefined;
}

function unsupported(message: string): Entry["unusable"] {
  return { reason: "unsupported", message };
}

/** Whether the config says that this model cannot see the picture. Some servers would drop it and make one up. */
export function isBlind({ provider, model }: ProviderModel, config: Config, kind: Kind): boolean {
  return kind === "image" && !!model && !!config.providers[provider]?.blindModels?.includes(model);
}

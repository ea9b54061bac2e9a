import type { Capability } from "../capability.ts";
import type { Config, Model, ProviderModel } from "../config/config.ts";
import { isBlind } from "./blind.ts";
import { isOwnServer, type Vendor, vendorOf } from "./catalog.ts";
import { commandName, isBundledWhisper, isSpeechCommand, localSpeechMaxSeconds } from "./commands.ts";
import type { Entry, ProviderEntry } from "./entry.ts";
import { keyVariablesOf } from "./key-variables.ts";

const mebibyte = 1024 * 1024;

const defaults = {
  image: { maxChars: 500, maxBytes: 10 * mebibyte, timeoutSeconds: 60 },
  audio: { maxChars: undefined, maxBytes: 20 * mebibyte, timeoutSeconds: 60 },
  video: { maxChars: 500, maxBytes: 50 * mebibyte, timeoutSeconds: 120 },
} satisfies Record<Capability, unknown>;

/** Settles each setting of an entry: its own value wins over the capability's, which wins over the default. */
export function entryOf(model: Model, config: Config, capability: Capability, keyNames: ReadonlySet<string>): Entry {
  const section = config.media[capability];
  const maxChars = model.maxChars ?? section.maxChars ?? defaults[capability].maxChars;
  const prompt = (model.prompt ?? section.prompt)?.trim() || undefined;
  const language = model.language ?? section.language;
  const settings = {
    capability,
    origin: model.origin,
    prompt:
      capability === "audio"
        ? prompt
        : `${prompt ?? `Describe the ${capability}.`} Respond in at most ${maxChars} characters.`,
    language: language === "auto" ? undefined : language,
    maxChars,
    maxBytes: model.maxBytes ?? section.maxBytes ?? defaults[capability].maxBytes,
    maxSeconds: model.maxSeconds ?? section.maxSeconds ?? (capability === "audio" ? maxSecondsOf(model) : undefined),
    timeoutSeconds: model.timeoutSeconds ?? section.timeoutSeconds ?? defaults[capability].timeoutSeconds,
  };
  if (model.type === "provider") return { ...settings, ...providerFields(model, config, capability, keyNames) };
  const label = commandName(model.command);
  if (!isBundledWhisper(model)) return { ...settings, type: "cli", label, command: model.command, args: model.args };
  const unusable = capability === "audio" ? undefined : unsupported(`${label} reads only audio. Move it to that list.`);
  return { ...settings, type: "whisper", label, unusable };
}

function maxSecondsOf(model: Model): number | undefined {
  if (model.type === "cli") return isSpeechCommand(model.command) ? localSpeechMaxSeconds : undefined;
  const vendor = vendorOf(model.provider);
  const families = Object.entries(vendor?.maxSecondsByModelPrefix ?? {});
  return families.find(([prefix]) => model.model?.startsWith(prefix))?.[1] ?? vendor?.maxSeconds;
}

function providerFields(
  model: ProviderModel,
  config: Config,
  capability: Capability,
  keyNames: ReadonlySet<string>,
): Omit<ProviderEntry, "capability" | "origin" | "maxBytes" | "timeoutSeconds"> {
  const { provider } = model;
  const section = config.media[capability];
  const vendor = vendorOf(provider);
  const modelId = model.model ?? vendor?.models[capability];
  const baseUrl = model.baseUrl ?? section.baseUrl ?? config.providers[provider]?.baseUrl ?? vendor?.baseUrl;
  const variables = keyVariablesOf(provider, model);
  const keyName = variables.find((variable) => keyNames.has(variable));
  const needsKey = model.profile !== undefined || !isOwnServer(baseUrl, vendor);
  const unusable = (): Entry["unusable"] => {
    if (!canServe(vendor, capability, baseUrl)) {
      const remedy =
        !vendor && capability === "audio" ? "Give it the baseUrl of an OpenAI-compatible server" : "Use another";
      return unsupported(`The provider ${provider} does not read ${capability}. ${remedy}.`);
    }
    if (isBlind(model, config, capability)) {
      return unsupported(`models.providers.${provider} declares no image input for ${modelId}. Choose another model.`);
    }
    if (!modelId) return { reason: "noModel", message: `${provider} has no default ${capability} model. Name one.` };
    return needsKey && !keyName ? { reason: "noKey", message: `Set ${variables.join(" or ")}.` } : undefined;
  };
  return {
    type: "provider",
    label: modelId ? `${provider}/${modelId}` : provider,
    provider,
    model: modelId ?? "",
    baseUrl,
    headers: { ...config.providers[provider]?.headers, ...section.headers, ...model.headers },
    options: { ...section.providerOptions?.[provider], ...model.providerOptions?.[provider] },
    keyName: keyName ?? (needsKey ? variables[0] : undefined),
    unusable: unusable(),
  };
}

/** Any provider may have an image model in pi-ai's registry, and any server may imitate OpenAI's transcription. */
function canServe(vendor: Vendor | undefined, capability: Capability, baseUrl: string | undefined): boolean {
  if (capability === "image") return true;
  return vendor ? capability in vendor.models : capability === "audio" && baseUrl !== undefined;
}

function unsupported(message: string): Entry["unusable"] {
  return { reason: "unsupported", message };
}

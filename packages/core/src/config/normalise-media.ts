import type { Capability } from "../capability.ts";
import { providerIdOf, vendorOf } from "../chain/catalog.ts";
import { isSpeechCommand } from "../chain/commands.ts";
import type { Config, Model, ModelSettings } from "./config.ts";
import type { ConfigFile } from "./file.ts";
import type { FileCapability } from "./file-media.ts";
import type { FileModel, FileSettings } from "./file-models.ts";

export function normaliseMedia(file: ConfigFile): Config["media"] {
  const { media } = file.tools;
  const { model, imageModel } = file.agents.defaults;
  const { primary, fallbacks = [] } = choiceOf(imageModel);
  const sharedModels = normaliseModels(media.models, "tools.media.models");
  return {
    ...media,
    activeModel: choiceOf(model).primary,
    imageModels: primary ? [primary, ...fallbacks] : fallbacks,
    image: normaliseCapability("image", media.image, sharedModels),
    audio: normaliseCapability("audio", media.audio, sharedModels),
    video: normaliseCapability("video", media.video, sharedModels),
  };
}

export function normaliseProviders(file: ConfigFile): Config["providers"] {
  return Object.fromEntries(
    Object.entries(file.models.providers).map(([name, { baseUrl, headers, models = [] }]) => {
      const blind = models.filter(({ input }) => input?.includes("image") === false).map(({ id }) => id);
      const blindModels = blind.length > 0 ? blind : undefined;
      return [providerIdOf(name), { baseUrl, headers: literalHeaders(headers), blindModels }];
    }),
  );
}

interface Choice {
  primary?: string;
  fallbacks?: string[];
  timeoutMs?: number;
}

/** A bare `provider/model` is short for `{ primary }`. */
export function choiceOf(written: Choice | string | undefined): Choice {
  return typeof written === "string" ? { primary: written } : (written ?? {});
}

/** Whether OpenClaw would look the value up, as a secret reference or a `${VARIABLE}`. We do not. */
export function isReference(value: unknown): boolean {
  return typeof value !== "string" || /\$\{\w+\}/.test(value);
}

/** Names are lower-cased, so that an entry's header replaces its capability's however each is spelt. */
export function literalHeaders(headers: Record<string, unknown> = {}): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers)
      .filter(([, value]) => !isReference(value))
      .map(([name, value]) => [name.toLowerCase(), String(value)]),
  );
}

function normaliseCapability<Written extends FileCapability>(
  capability: Capability,
  written: Written,
  sharedModels: Model[],
): Written & ModelSettings & { models: Model[] } {
  const own = normaliseModels(written.models, `tools.media.${capability}.models`);
  const models = [
    ...own.filter((model) => model.capabilities?.includes(capability) ?? true),
    ...sharedModels.filter((model) => (model.capabilities ?? inferCapabilities(model)).includes(capability)),
  ];
  return { ...written, ...normaliseSettings(written), models };
}

function inferCapabilities(model: Model): readonly Capability[] {
  if (model.type === "cli") return isSpeechCommand(model.command) ? ["audio"] : ["image", "audio", "video"];
  if (/transcribe|whisper/i.test(model.model ?? "")) return ["audio"];
  return vendorOf(model.provider)?.inferred ?? ["image"];
}

function normaliseModels(models: FileModel[], listPath: string): Model[] {
  return models.map((written, index) => {
    const { command, args = [], provider = "" } = written;
    const common = { ...written, ...normaliseSettings(written), origin: `${listPath}[${index}]` };
    return command === undefined
      ? { ...common, type: "provider", provider: providerIdOf(provider) }
      : { ...common, type: "cli", command, args };
  });
}

function normaliseSettings(written: FileSettings): ModelSettings & Record<"headers", ModelSettings["headers"]> {
  const options = Object.entries(written.providerOptions ?? {}).map(([id, block]) => [providerIdOf(id), block]);
  const providerOptions = Object.fromEntries(options);
  if (written.deepgram) providerOptions.deepgram = { ...written.deepgram, ...providerOptions.deepgram };
  return {
    headers: written.headers && literalHeaders(written.headers),
    providerOptions,
  };
}

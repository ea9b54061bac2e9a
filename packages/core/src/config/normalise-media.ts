import { type Catalog, engineOf, providerIdOf, vendorOf } from "../catalog.ts";
import { isSpeechCommand } from "../chain/commands.ts";
import type { Config, Model, ModelSettings } from "../config.ts";
import type { Kind } from "../kind.ts";
import { suggestName } from "../parsing/nearest-name.ts";
import { ConfigError } from "./config-error.ts";
import type { ConfigFile } from "./file.ts";
import type { FileKind } from "./file-media.ts";
import type { FileModel, FileSettings } from "./file-models.ts";
import { sectionAt } from "./idle-settings.ts";
import { headerTemplates } from "./normalise-headers.ts";

export function normaliseMedia(file: ConfigFile, written: unknown, catalog: Catalog): Config["media"] {
  const { media } = file.tools;
  const { model, imageModel } = file.agents.defaults;
  const { primary, fallbacks = [] } = choiceOf(imageModel);
  const sharedModels = normaliseModels(media.models, "tools.media.models", catalog);
  return {
    ...media,
    activeModel: choiceOf(model).primary,
    imageModels: primary ? [primary, ...fallbacks] : fallbacks,
    image: {
      ...normaliseKind("image", media.image, sharedModels, catalog),
      ocr: media.image.ocr ?? (media.image.localFallback ? "always" : "fallback"),
    },
    audio: normaliseKind("audio", media.audio, sharedModels, catalog),
    video: normaliseKind("video", media.video, sharedModels, catalog),
    document: {
      ...normaliseKind("document", media.document, sharedModels, catalog),
      followsOthers: !("document" in sectionAt(written, ["tools", "media"])),
    },
  };
}

export function normaliseProviders(file: ConfigFile, catalog: Catalog): Config["providers"] {
  return Object.fromEntries(
    Object.entries(file.models.providers).map(([name, { baseUrl, headers, models = [] }]) => {
      const blind = models.filter(({ input }) => input?.includes("image") === false).map(({ id }) => id);
      const blindModels = blind.length > 0 ? blind : undefined;
      return [providerIdOf(name, catalog), { baseUrl, headers: headerTemplates(headers), blindModels }];
    }),
  );
}

interface Choice {
  primary?: string;
  fallbacks?: string[];
  timeoutMs?: number;
  prices?: Config["music"]["prices"];
}

/** A bare `provider/model` is short for `{ primary }`. */
export function choiceOf(written: Choice | string | undefined): Choice {
  return typeof written === "string" ? { primary: written } : (written ?? {});
}

function normaliseKind<Written extends FileKind>(
  kind: Kind,
  written: Written,
  sharedModels: Model[],
  catalog: Catalog,
): Omit<Written, "attachments"> & ModelSettings & Pick<Config["media"][Kind], "models" | "attachments"> {
  const own = normaliseModels(written.models, `tools.media.${kind}.models`, catalog);
  const models = [
    ...own.filter((model) => model.capabilities?.includes(kind) ?? true),
    ...sharedModels.filter((model) => (model.capabilities ?? inferKinds(model, catalog)).includes(kind)),
  ];
  const { mode, maxAttachments, prefer } = written.attachments;
  const limit = mode === "all" ? (maxAttachments ?? 1) : mode || maxAttachments ? 1 : undefined;
  return { ...written, ...normaliseSettings(written, catalog), models, attachments: { limit, prefer } };
}

function inferKinds(model: Model, catalog: Catalog): readonly Kind[] {
  if (model.type === "engine") return engineOf(model.id, catalog).kinds;
  if (model.type === "cli") return isSpeechCommand(model.command) ? ["audio"] : ["image", "audio", "video"];
  if (/transcribe|whisper/i.test(model.model ?? "")) return ["audio"];
  return vendorOf(model.provider, catalog)?.inferred ?? ["image"];
}

function normaliseModels(models: FileModel[], listPath: string, catalog: Catalog): Model[] {
  return models.map((written, index) => {
    const { command, args = [], provider = "", id } = written;
    const common = { ...written, ...normaliseSettings(written, catalog), origin: `${listPath}[${index}]` };
    if (id) return { ...common, type: "engine", id: knownEngine(id, common.origin, catalog) };
    return command === undefined
      ? { ...common, type: "provider", provider: providerIdOf(provider, catalog) }
      : { ...common, type: "cli", command, args };
  });
}

function knownEngine(id: string, origin: string, { engines }: Catalog): string {
  const ids = engines.map((engine) => engine.id);
  if (!ids.includes(id)) throw new ConfigError([`${origin}.id is not an engine. ${suggestName(id, ids)}`]);
  return id;
}

function normaliseSettings(
  written: FileSettings,
  catalog: Catalog,
): ModelSettings & Record<"headers", ModelSettings["headers"]> {
  const options = Object.entries(written.providerOptions ?? {}).map(([id, block]) => [
    providerIdOf(id, catalog),
    block,
  ]);
  return {
    headers: written.headers && headerTemplates(written.headers),
    providerOptions: Object.fromEntries(options),
  };
}

import * as z from "zod";
import { Capability } from "../capability.ts";
import { whisperModelSizes } from "../tools.ts";

// The config as it is deployed: one dialect, defaults filled, no keys. `parseConfig` has already judged the values, so
// this schema, which every handler loads, checks only their shape.

const text = z.string().optional();
const number = z.number().optional();
const Headers = z.record(z.string(), z.string());

/** What an entry may set, and a capability may set for all its entries. */
const ModelSettings = z.object({
  prompt: text,
  language: text,
  maxChars: number,
  maxBytes: number,
  maxSeconds: number,
  timeoutSeconds: number,
  baseUrl: text,
  headers: Headers.optional(),
  providerOptions: z
    .record(z.string(), z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])))
    .optional(),
});
export type ModelSettings = z.infer<typeof ModelSettings>;

const model = {
  ...ModelSettings.shape,
  /** Where the file has this entry: `tools.media.models[0]`. */
  origin: z.string(),
  capabilities: z.array(Capability).optional(),
};

const ProviderModel = z.object({
  ...model,
  type: z.literal("provider"),
  provider: z.string(),
  model: text,
  profile: text,
  preferredProfile: text,
});
export type ProviderModel = z.infer<typeof ProviderModel>;

const CliModel = z.object({ ...model, type: z.literal("cli"), command: z.string(), args: z.array(z.string()) });
export type Model = ProviderModel | z.infer<typeof CliModel>;

const Action = z.enum(["allow", "deny"]);

const capability = {
  ...ModelSettings.shape,
  enabled: z.boolean(),
  /** The capability's own entries, then the shared ones that serve it. */
  models: z.array(z.discriminatedUnion("type", [ProviderModel, CliModel])),
  preferredModel: text,
  attachments: z.object({
    mode: z.enum(["first", "all"]),
    maxAttachments: z.number(),
    prefer: z.enum(["first", "last", "path", "url"]),
  }),
  scope: z.object({
    default: Action,
    rules: z.array(
      z.object({
        action: Action,
        match: z.object({ channel: text, chatType: text, keyPrefix: text, rawKeyPrefix: text }),
      }),
    ),
  }),
};

export const Comfy = z.object({
  mode: z.enum(["local", "cloud"]),
  baseUrl: z.string(),
  headers: Headers,
  workflow: z.record(z.string(), z.unknown()),
  promptNodeId: z.string(),
  promptInputName: z.string(),
  outputNodeId: text,
  seedNodeId: text,
  seedInputName: z.string(),
  inputImageNodeId: text,
  inputImageInputName: z.string(),
  pollIntervalMs: z.number(),
  timeoutMs: number,
});
export type Comfy = z.infer<typeof Comfy>;

export const Config = z.object({
  formatVersion: z.literal(1),
  retentionDays: z.number(),
  media: z.object({
    concurrency: z.number(),
    deadlineSeconds: z.number(),
    reuse: z.boolean(),
    urls: z.object({ allowHosts: z.array(z.string()), maxBytes: z.number(), timeoutSeconds: z.number() }),
    /** The reply model, as `provider/model`, for a message that names none. */
    activeModel: text,
    /** `agents.defaults.imageModel`: its primary, then its fallbacks. */
    imageModels: z.array(z.string()),
    image: z.object(capability),
    audio: z.object({
      ...capability,
      echoTranscript: z.boolean(),
      echoFormat: z.string(),
      localFallback: z.boolean(),
      localModel: z.enum(whisperModelSizes),
      subtitles: z.enum(["long", "always", "never"]),
    }),
    video: z.object({ ...capability, fallback: z.boolean() }),
  }),
  /** By provider id, with aliases resolved. */
  providers: z.record(
    z.string(),
    z.object({
      baseUrl: text,
      headers: Headers,
      /** The models whose declared `input` leaves out images. */
      blindModels: z.array(z.string()).optional(),
    }),
  ),
  music: z.object({
    primary: text,
    fallbacks: z.array(z.string()),
    timeoutMs: number,
    autoFallback: z.boolean(),
    /** The reply model's provider, which leads the detected candidates. */
    defaultProvider: text,
    comfy: Comfy.optional(),
  }),
});
export type Config = z.infer<typeof Config>;

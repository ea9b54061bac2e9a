import type { Capability } from "../capability.ts";

export interface Vendor {
  id: string;
  aliases?: readonly string[];
  /** The variables that may hold its key. The first that is set is used. */
  keyNames: readonly [string, ...string[]];
  baseUrl: string;
  /** The default model of each capability that it has. None of them has an announced end. */
  models: Partial<Record<Capability, string>>;
  /** What an entry of the shared list serves when it names no `capabilities`. */
  inferred: readonly Capability[];
  /** Its chat models take no images, so its default image model stands in for a reply model. */
  hasBlindChatModels?: true;
  /** The longest recording that goes out in one request: within the vendor's limit, and the default timeout. */
  maxSeconds?: number;
  /** Model families that take less than that. */
  maxSecondsByModelPrefix?: Readonly<Record<string, number>>;
}

/** In the order of auto-detection. */
export const vendors: readonly Vendor[] = [
  {
    id: "openai",
    keyNames: ["OPENAI_API_KEY"],
    baseUrl: "https://api.openai.com/v1",
    models: { image: "gpt-5.2", audio: "gpt-transcribe" },
    inferred: ["image"],
    maxSeconds: 600,
    // These accept 1,400 s, but stop writing after 2,000 tokens, which quick speech fills in little over five minutes.
    maxSecondsByModelPrefix: { "gpt-4o": 300 },
  },
  {
    id: "anthropic",
    keyNames: ["ANTHROPIC_API_KEY"],
    baseUrl: "https://api.anthropic.com",
    models: { image: "claude-sonnet-5-5" },
    inferred: ["image"],
  },
  {
    id: "groq",
    keyNames: ["GROQ_API_KEY"],
    baseUrl: "https://api.groq.com/openai/v1",
    models: { audio: "whisper-large-v3-turbo" },
    inferred: ["audio"],
    maxSeconds: 1800,
  },
  {
    id: "deepgram",
    keyNames: ["DEEPGRAM_API_KEY"],
    baseUrl: "https://api.deepgram.com/v1",
    models: { audio: "nova-3" },
    inferred: ["audio"],
    maxSeconds: 1800,
  },
  {
    id: "google",
    aliases: ["gemini"],
    keyNames: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    baseUrl: "https://generativelanguage.googleapis.com/v1beta",
    models: { image: "gemini-3.8-flash", audio: "gemini-3.8-flash", video: "gemini-3.8-flash" },
    inferred: ["image", "audio", "video"],
    maxSeconds: 600,
  },
  {
    id: "minimax",
    keyNames: ["MINIMAX_API_KEY", "MINIMAX_CODE_PLAN_KEY", "MINIMAX_CODING_API_KEY"],
    baseUrl: "https://api.minimax.io",
    models: { image: "MiniMax-VL-01" },
    inferred: ["image"],
    hasBlindChatModels: true,
  },
  {
    id: "minimax-portal",
    keyNames: ["MINIMAX_OAUTH_TOKEN"],
    baseUrl: "https://api.minimax.io",
    models: { image: "MiniMax-VL-01" },
    inferred: ["image"],
    hasBlindChatModels: true,
  },
  {
    id: "mistral",
    keyNames: ["MISTRAL_API_KEY"],
    baseUrl: "https://api.mistral.ai/v1",
    models: { audio: "voxtral-mini-latest" },
    inferred: ["audio"],
    maxSeconds: 1800,
  },
  {
    id: "comfy",
    keyNames: ["COMFY_API_KEY", "COMFY_CLOUD_API_KEY"],
    baseUrl: "https://cloud.comfy.org",
    models: {},
    inferred: [],
  },
];

/** Finds a vendor by its id or an alias, in any case. */
export function vendorOf(name: string): Vendor | undefined {
  const id = name.trim().toLowerCase();
  return vendors.find((vendor) => vendor.id === id || vendor.aliases?.includes(id));
}

/** The one spelling of a provider's name, whether or not it is in the catalog. */
export function providerIdOf(name: string): string {
  return vendorOf(name)?.id ?? name.trim().toLowerCase();
}

/** Splits `provider/model` at its first slash, since a model's id may hold more. */
export function splitModelReference(reference: string): { provider: string; model?: string } {
  const [provider = "", ...rest] = reference.split("/");
  return { provider: providerIdOf(provider), model: rest.join("/").trim() || undefined };
}

/** A server that is not the vendor's needs no key. */
export function isOwnServer(baseUrl: string | undefined, vendor: Vendor | undefined): boolean {
  return baseUrl !== undefined && (!vendor || new URL(baseUrl).origin !== new URL(vendor.baseUrl).origin);
}

// What the plugin uses of OpenClaw. It imports nothing from there, so it loads in any release that still has these.

export type MediaKind = "audio" | "image" | "video";

export interface HostFile {
  buffer: Uint8Array<ArrayBuffer>;
  fileName?: string;
}

export interface MediaRequest extends HostFile {
  prompt?: string;
  language?: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface MediaAnswer {
  text: string;
  model?: string;
}

export interface MusicRequest {
  model: string;
  prompt: string;
  lyrics?: string;
  instrumental?: boolean;
  durationSeconds?: number;
  format?: "mp3" | "wav";
  inputImages?: (Partial<HostFile> & { url?: string })[];
  timeoutMs?: number;
}

export interface MusicAnswer {
  tracks: { buffer: Buffer; mimeType: string; fileName: string }[];
  model: string;
  lyrics?: string[];
  metadata: Record<string, unknown>;
}

interface MediaEntry {
  provider?: string;
  capabilities?: string[];
  maxChars?: number;
}

export interface HostConfig {
  tools?: { media?: { models?: MediaEntry[] } & Partial<Record<MediaKind, { maxChars?: number }>> };
}

export interface Host {
  config: HostConfig;
  pluginConfig?: unknown;
  registerMediaUnderstandingProvider(provider: object): void;
  registerMusicGenerationProvider(provider: object): void;
}

export const providerId = "mediabus";
/** OpenClaw wants a model's name. This one leaves the choice to the server's chains. */
export const anyModel = "auto";

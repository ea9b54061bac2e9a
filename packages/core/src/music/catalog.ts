import type { ModeCapabilities, MusicCapabilities } from "./answers.ts";

export interface MusicProvider {
  id: "comfy" | "google" | "minimax" | "minimax-portal";
  /** The default first. */
  models: readonly [string, ...string[]];
  /** Recognises a model that is named without its provider. */
  family: RegExp;
  /** It takes a job and is asked for the result later. The others answer in one blocking call. */
  isPolled: boolean;
  /** Its only control of length is a sentence in the prompt. */
  steersDuration?: boolean;
  /** It now and then answers without audio for no reason, so such an answer earns one more attempt. */
  retriesEmpty?: boolean;
  capabilities: MusicCapabilities;
}

export const maxImageBytes = 20 * 1024 * 1024;
export const maxWorkflowTracks = 8;
export const maxMinimaxPromptChars = 2000;

const workflow: ModeCapabilities = {
  maxTracks: maxWorkflowTracks,
  supportsLyrics: false,
  supportsInstrumental: false,
  supportsDuration: false,
  supportsFormat: false,
  supportedFormats: [],
};

const mp3Song: ModeCapabilities = {
  maxTracks: 1,
  supportsLyrics: true,
  supportsInstrumental: true,
  supportsDuration: false,
  supportsFormat: true,
  supportedFormats: ["mp3"],
};

const minimax = {
  models: ["music-2.6", "music-3.0"],
  family: /^music-/,
  isPolled: false,
  steersDuration: true,
  capabilities: {
    generate: {
      ...mp3Song,
      supportsDuration: true,
      maxDurationSeconds: 300,
      maxPromptChars: maxMinimaxPromptChars,
      maxLyricsChars: 3500,
    },
    edit: { enabled: false },
  },
} as const;

/** By id, which is the order of auto-detection. */
export const musicProviders: readonly MusicProvider[] = [
  {
    id: "comfy",
    models: ["workflow"],
    family: /^workflow$/,
    isPolled: true,
    capabilities: {
      generate: workflow,
      edit: {
        ...workflow,
        enabled: true,
        maxInputImages: 1,
        maxInputBytes: maxImageBytes,
        imageTypes: ["image/png", "image/jpeg", "image/webp", "image/gif", "image/bmp", "image/tiff"],
      },
    },
  },
  {
    id: "google",
    models: ["lyria-3-clip-preview", "lyria-3-pro-preview", "lyria-3.5"],
    family: /^lyria/,
    isPolled: false,
    retriesEmpty: true,
    capabilities: {
      generate: mp3Song,
      edit: {
        ...mp3Song,
        enabled: true,
        maxInputImages: 10,
        // Images travel inside the request, which may be 100 MB once they are in base64.
        maxInputBytes: 70_000_000,
        imageTypes: ["image/png", "image/jpeg", "image/webp", "image/heic", "image/heif"],
      },
    },
  },
  { id: "minimax", ...minimax },
  { id: "minimax-portal", ...minimax },
];

/** The provider of a `provider/model` label. */
export function providerOf(model: string): MusicProvider | undefined {
  return musicProviders.find(({ id }) => model.startsWith(`${id}/`));
}

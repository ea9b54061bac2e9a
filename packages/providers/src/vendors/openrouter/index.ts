import type { ModeCapabilities } from "@mediabus/core/music-capabilities";
import type { ListedVendor } from "../../vendor.ts";

const song: ModeCapabilities = {
  maxTracks: 1,
  supportsLyrics: true,
  supportsInstrumental: true,
  supportsDuration: true,
  maxDurationSeconds: 180,
  supportsFormat: true,
  supportedFormats: ["mp3"],
};

/** For music only. Its image models are reached through pi-ai, as any other provider's are. */
export const openrouter: ListedVendor = {
  id: "openrouter",
  keyNames: ["OPENROUTER_API_KEY"],
  baseUrl: "https://openrouter.ai/api/v1",
  models: {},
  inferred: [],
  music: {
    models: ["google/lyria-3-pro-preview", "google/lyria-3-clip-preview"],
    isPolled: false,
    isDetectedLast: true,
    steersDuration: true,
    capabilitiesOf: () => ({
      generate: song,
      edit: {
        ...song,
        enabled: true,
        maxInputImages: 1,
        maxInputBytes: 14_000_000,
        imageTypes: ["image/png", "image/jpeg", "image/webp"],
      },
    }),
    connect: async (connection) => (await import("./music.ts")).openRouterMusic(connection),
  },
};

import type { ModeCapabilities } from "@mediabus/core/music-capabilities";
import type { ListedVendor } from "../../vendor.ts";

const song: ModeCapabilities = {
  maxTracks: 1,
  supportsLyrics: true,
  supportsInstrumental: true,
  supportsFormat: true,
  supportedFormats: ["mp3"],
  supportsDuration: false,
};

export const google: ListedVendor = {
  id: "google",
  aliases: ["gemini"],
  keyNames: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  commands: ["gemini"],
  baseUrl: "https://generativelanguage.googleapis.com/v1beta",
  models: { image: "gemini-3.8-flash", audio: "gemini-3.8-flash", video: "gemini-3.8-flash" },
  inferred: ["image", "audio", "video"],
  maxSeconds: 600,
  retirements: [{ models: ["gemini-3-pro-preview"], endsOn: "2026-03-09", successor: "gemini-3.1-pro-preview" }],
  loadAdapters: async () => (await import("./adapters.ts")).adapters,
  music: {
    models: ["lyria-3-clip-preview", "lyria-3-pro-preview", "lyria-3.5"],
    family: /^lyria/,
    isPolled: false,
    retriesEmpty: true,
    capabilitiesOf: () => ({
      generate: song,
      edit: {
        ...song,
        enabled: true,
        maxInputImages: 10,
        // Images travel inside the request, which may be 100 MB once they are in base64.
        maxInputBytes: 70_000_000,
        imageTypes: ["image/png", "image/jpeg", "image/webp", "image/heic", "image/heif"],
      },
    }),
    connect: async (connection) => (await import("./music.ts")).lyria(connection),
  },
};

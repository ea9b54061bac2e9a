import type { ListedVendor } from "../../vendor.ts";

export const elevenlabs: ListedVendor = {
  id: "elevenlabs",
  keyNames: ["ELEVENLABS_API_KEY", "XI_API_KEY"],
  isOptIn: true,
  baseUrl: "https://api.elevenlabs.io/v1",
  models: { audio: "scribe_v2" },
  inferred: ["audio"],
  timesOf: () => "words",
  maxSeconds: 1800,
  loadAdapters: async () => (await import("./adapters.ts")).adapters,
  music: {
    models: ["music_v2_5", "music_v2"],
    family: /^music_v/,
    isPolled: false,
    isDetectedLast: true,
    capabilitiesOf: () => ({
      generate: {
        maxTracks: 1,
        supportsLyrics: true,
        supportsInstrumental: true,
        supportsDuration: true,
        minDurationSeconds: 3,
        maxDurationSeconds: 600,
        supportsFormat: true,
        supportedFormats: ["mp3"],
      },
      edit: { enabled: false },
    }),
    connect: async (connection) => (await import("./music.ts")).elevenMusic(connection),
  },
};

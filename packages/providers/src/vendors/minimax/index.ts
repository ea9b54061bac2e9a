import type { ListedVendor } from "../../vendor.ts";

const maxPromptChars = 2000;

export const minimax: ListedVendor = {
  id: "minimax",
  keyNames: ["MINIMAX_API_KEY", "MINIMAX_CODE_PLAN_KEY", "MINIMAX_CODING_API_KEY"],
  baseUrl: "https://api.minimax.io",
  models: { image: "MiniMax-VL-01" },
  inferred: ["image"],
  visionModels: /^MiniMax-M([3-9]|\d\d)/i,
  loadAdapters: async () => (await import("./adapters.ts")).adapters,
  music: {
    models: ["music-2.6", "music-3.0"],
    family: /^music-/,
    isPolled: false,
    steersDuration: true,
    capabilitiesOf: () => ({
      generate: {
        maxTracks: 1,
        supportsLyrics: true,
        supportsInstrumental: true,
        supportsFormat: true,
        supportedFormats: ["mp3"],
        supportsDuration: true,
        maxDurationSeconds: 300,
        maxPromptChars,
        maxLyricsChars: 3500,
      },
      edit: { enabled: false },
    }),
    connect: async (connection) => (await import("./music.ts")).minimaxMusic(connection, maxPromptChars),
  },
};

/** The same API, with a subscriber's OAuth token for a key. */
export const minimaxPortal: ListedVendor = { ...minimax, id: "minimax-portal", keyNames: ["MINIMAX_OAUTH_TOKEN"] };

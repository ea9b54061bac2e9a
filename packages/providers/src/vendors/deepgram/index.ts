import type { ListedVendor } from "../../vendor.ts";

export const deepgram: ListedVendor = {
  id: "deepgram",
  keyNames: ["DEEPGRAM_API_KEY"],
  hasBareOptions: true,
  baseUrl: "https://api.deepgram.com/v1",
  models: { audio: "nova-3" },
  inferred: ["audio"],
  timesOf: () => "words",
  maxSeconds: 1800,
  loadAdapters: async () => (await import("./adapters.ts")).adapters,
};

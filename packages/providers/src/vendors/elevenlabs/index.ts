import type { ListedVendor } from "../../vendor.ts";

export const elevenlabs: ListedVendor = {
  id: "elevenlabs",
  keyNames: ["ELEVENLABS_API_KEY", "XI_API_KEY"],
  isOptIn: true,
  baseUrl: "https://api.elevenlabs.io/v1",
  models: { audio: "scribe_v2" },
  inferred: ["audio"],
  maxSeconds: 1800,
  loadAdapters: async () => (await import("./adapters.ts")).adapters,
};

import type { ListedVendor } from "../../vendor.ts";

export const mistral: ListedVendor = {
  id: "mistral",
  keyNames: ["MISTRAL_API_KEY"],
  baseUrl: "https://api.mistral.ai/v1",
  models: { audio: "voxtral-mini-latest" },
  inferred: ["audio"],
  maxSeconds: 1800,
  loadAdapters: async () => (await import("./adapters.ts")).adapters,
};

import type { ListedVendor } from "../../vendor.ts";

export const openai: ListedVendor = {
  id: "openai",
  keyNames: ["OPENAI_API_KEY"],
  baseUrl: "https://api.openai.com/v1",
  models: { image: "gpt-5.2", audio: "gpt-transcribe" },
  inferred: ["image"],
  maxSeconds: 600,
  // These accept 1,400 s, but stop writing after 2,000 tokens, which quick speech fills in little over five minutes.
  maxSecondsByModelPrefix: { "gpt-4o": 300 },
  loadAdapters: async () => (await import("./adapters.ts")).adapters,
};

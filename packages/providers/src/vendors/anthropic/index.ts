import type { ListedVendor } from "../../vendor.ts";

export const anthropic: ListedVendor = {
  id: "anthropic",
  keyNames: ["ANTHROPIC_API_KEY"],
  baseUrl: "https://api.anthropic.com",
  models: { image: "claude-sonnet-5-5" },
  inferred: ["image"],
  loadAdapters: async () => (await import("./adapters.ts")).adapters,
};

import type { ListedVendor } from "../../vendor.ts";

export const anthropic: ListedVendor = {
  id: "anthropic",
  keyNames: ["ANTHROPIC_API_KEY"],
  baseUrl: "https://api.anthropic.com",
  models: { image: "claude-sonnet-5-5" },
  inferred: ["image"],
  retirements: [
    { models: ["claude-opus-4-5", "claude-opus-4-5-20251101"], endsOn: "2027-01-22", successor: "claude-opus-5-5" },
  ],
  loadAdapters: async () => (await import("./adapters.ts")).adapters,
};

import type { ListedVendor } from "../../vendor.ts";

export const mistral: ListedVendor = {
  id: "mistral",
  keyNames: ["MISTRAL_API_KEY"],
  baseUrl: "https://api.mistral.ai/v1",
  models: { audio: "voxtral-mini-transcribe-latest" },
  inferred: ["audio"],
  visionModels: /^(pixtral|ministral|magistral|mistral-(small|medium|large)|deepseek-v4-1)|glm-5-(3-flash|4)/,
  maxSeconds: 1800,
  retirements: [{ models: ["voxtral-mini-2507"], endsOn: "2026-05-31", successor: "voxtral-mini-transcribe-latest" }],
  loadAdapters: async () => (await import("./adapters.ts")).adapters,
};

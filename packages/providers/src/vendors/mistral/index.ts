import type { ListedVendor } from "../../vendor.ts";
import { timesWords } from "./models.ts";

export const mistral: ListedVendor = {
  id: "mistral",
  keyNames: ["MISTRAL_API_KEY"],
  baseUrl: "https://api.mistral.ai/v1",
  models: { audio: "voxtral-mini-transcribe-latest" },
  inferred: ["audio"],
  visionModels: /^(pixtral|ministral|magistral|mistral-(small|medium|large)|deepseek-v4-1)|glm-5-(3-flash|4)/,
  maxSeconds: 1800,
  timesOf: (model) => (timesWords(model) ? "words" : "segments"),
  retirements: [
    { models: ["voxtral-mini-2507"], endsOn: "2026-05-31", successor: "voxtral-mini-transcribe-latest" },
    {
      models: ["voxtral-mini-latest", "voxtral-mini-2602"],
      endsOn: "2027-04-30",
      successor: "voxtral-mini-transcribe-latest",
      caveat: "It gives no times for words.",
    },
  ],
  loadAdapters: async () => (await import("./adapters.ts")).adapters,
};

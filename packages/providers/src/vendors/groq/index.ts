import type { ListedVendor } from "../../vendor.ts";

export const groq: ListedVendor = {
  id: "groq",
  keyNames: ["GROQ_API_KEY"],
  baseUrl: "https://api.groq.com/openai/v1",
  models: { audio: "whisper-large-v3-turbo" },
  inferred: ["audio"],
  maxSeconds: 1800,
  loadAdapters: async () => (await import("../../protocols/openai-compatible.ts")).openAiCompatible,
};

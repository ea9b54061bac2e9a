import { whisperTimes } from "@mediabus/core/chain/times";
import type { ListedVendor } from "../../vendor.ts";

export const groq: ListedVendor = {
  id: "groq",
  keyNames: ["GROQ_API_KEY"],
  baseUrl: "https://api.groq.com/openai/v1",
  models: { audio: "whisper-large-v3-turbo" },
  inferred: ["audio"],
  visionModels: /llama-4|qwen3\.[5-9]|vision|-vl\b/i,
  maxSeconds: 1800,
  timesOf: whisperTimes,
  translator: "whisper-large-v3",
  loadAdapters: async () => (await import("../../protocols/openai-compatible.ts")).openAiCompatible,
};

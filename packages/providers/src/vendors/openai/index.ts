import { whisperTimes } from "@mediabus/core/chain/times";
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
  timesOf: (model) => (model.includes("diarize") ? "segments" : whisperTimes(model)),
  translator: "whisper-1",
  retirements: [
    {
      models: ["whisper-1", "gpt-4o-transcribe-diarize"],
      endsOn: "2027-02-26",
      successor: "gpt-transcribe",
      caveat:
        "It gives no times, so subtitles, words and speakers will come from another entry, such as our own engine.",
    },
    {
      models: ["gpt-4o-transcribe", "gpt-4o-mini-transcribe", "gpt-4o-mini-transcribe-2025-12-15"],
      endsOn: "2027-02-26",
      successor: "gpt-transcribe",
    },
    { models: ["gpt-4o-mini-transcribe-2025-03-20"], endsOn: "2027-01-20", successor: "gpt-transcribe" },
    { models: ["gpt-5.1", "gpt-5.1-2025-11-13"], endsOn: "2027-04-01", successor: "gpt-6.1-sol" },
    { models: ["gpt-5-nano", "gpt-5-nano-2025-08-07"], endsOn: "2026-12-11", successor: "gpt-6-luna" },
    { models: ["gpt-5", "gpt-5-2025-08-07", "o3", "o3-2025-04-16"], endsOn: "2026-12-11", successor: "gpt-6.1-sol" },
    { models: ["gpt-5-mini", "gpt-5-mini-2025-08-07"], endsOn: "2026-12-11", successor: "gpt-6.1-terra" },
    { models: ["gpt-4o", "gpt-4o-mini", "gpt-4.1", "gpt-4.1-mini"], endsOn: "2027-01-14", successor: "gpt-6-luna" },
  ],
  loadAdapters: async () => (await import("./adapters.ts")).adapters,
};

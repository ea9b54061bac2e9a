import type { ListedEngine } from "../engine.ts";
import { modelNames, modelsFor } from "./models.ts";

export const speech: ListedEngine = {
  id: "speech",
  kinds: ["audio"],
  models: modelNames,
  maxSeconds: 180,
  settingsOf: ({ media }) => ({ model: media.audio.localModel }),
  labelOf: (settings) => (modelsFor(settings).hasParakeet ? "parakeet" : "whisper"),
  followsLanguageChanges: true,
  read: async (entry, context) => (await import("./read.ts")).readSpeech(entry, context),
  toolset: async (settings) => (await import("./setup/toolset.ts")).speechToolset(settings),
};

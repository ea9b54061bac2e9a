import type { ListedEngine } from "../engine.ts";

export const speech: ListedEngine = {
  id: "speech",
  kinds: ["audio"],
  maxSeconds: 180,
  settingsOf: ({ media }) => ({ model: media.audio.localModel }),
  labelOf: () => "whisper-cli",
  read: async (entry, context) => (await import("./transcribe.ts")).readSpeech(entry, context),
  toolset: async (settings) => (await import("./setup/toolset.ts")).speechToolset(settings),
};

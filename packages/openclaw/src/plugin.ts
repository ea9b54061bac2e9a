import { maxReferenceImages } from "@mediabus/core/music/arguments";
import { throwReasonFirst } from "./connection.ts";
import { anyModel, type Host, type MediaKind, type MediaRequest, type MusicRequest, providerId } from "./host.ts";
import { makeMusic } from "./music.ts";
import { understand } from "./understand.ts";

/** Every hint goes to the server, which knows what each of its models can do with it. */
const hints = {
  maxTracks: 8,
  supportsLyrics: true,
  supportsInstrumental: true,
  supportsDuration: true,
  supportsFormat: true,
  supportedFormats: ["mp3", "wav"],
};

function register(host: Host): void {
  const reader = (kind: MediaKind) => (request: MediaRequest) =>
    understand(kind, request, host).catch(throwReasonFirst);
  host.registerMediaUnderstandingProvider({
    id: providerId,
    capabilities: ["audio", "image", "video"],
    defaultModels: { audio: anyModel, image: anyModel, video: anyModel },
    // The key is among the plugin's own settings, the one place that all four kinds of call can read.
    resolveAuth: () => ({ kind: "none", source: "the mediabus plugin's settings" }),
    transcribeAudio: reader("audio"),
    describeImage: reader("image"),
    describeVideo: reader("video"),
  });
  host.registerMusicGenerationProvider({
    id: providerId,
    label: "mediabus",
    defaultModel: anyModel,
    models: [anyModel],
    capabilities: { generate: hints, edit: { ...hints, enabled: true, maxInputImages: maxReferenceImages } },
    isConfigured: () => true,
    generateMusic: (request: MusicRequest) => makeMusic(request, host).catch(throwReasonFirst),
  });
}

export default { id: providerId, name: "mediabus", register };

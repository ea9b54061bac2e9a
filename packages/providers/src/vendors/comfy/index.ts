import type { Comfy } from "@mediabus/core/config";
import { type MusicCapabilities, maxImageBytes } from "@mediabus/core/music-capabilities";
import type { ListedVendor } from "../../vendor.ts";

const maxTracks = 8;

export const comfy: ListedVendor = {
  id: "comfy",
  keyNames: ["COMFY_API_KEY", "COMFY_CLOUD_API_KEY"],
  baseUrl: "https://cloud.comfy.org",
  models: {},
  inferred: [],
  music: {
    models: ["workflow"],
    family: /^workflow$/,
    isPolled: true,
    runsWorkflow: true,
    capabilitiesOf: (_model, config) => capabilitiesOf(config.music.comfy),
    connect: async (connection) => (await import("./music.ts")).comfyUi(connection, maxTracks),
  },
};

/** A workflow honours the hints that the config names a node for. */
function capabilitiesOf(settings: Comfy | undefined): MusicCapabilities {
  const hasLyrics = settings?.lyricsNodeId !== undefined;
  const generate = {
    maxTracks,
    supportsLyrics: hasLyrics,
    supportsInstrumental: hasLyrics,
    supportsDuration: settings?.durationNodeIds !== undefined,
    supportsFormat: false,
    supportedFormats: [],
  };
  const imageTypes = ["image/png", "image/jpeg", "image/webp", "image/gif", "image/bmp", "image/tiff"];
  return {
    generate,
    edit: { ...generate, enabled: true, maxInputImages: 1, maxInputBytes: maxImageBytes, imageTypes },
  };
}

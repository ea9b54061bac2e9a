import { type ModeCapabilities, maxImageBytes } from "@mediabus/core/music-capabilities";
import type { ListedVendor } from "../../vendor.ts";

const workflow: ModeCapabilities = {
  maxTracks: 8,
  supportsLyrics: false,
  supportsInstrumental: false,
  supportsDuration: false,
  supportsFormat: false,
  supportedFormats: [],
};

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
    capabilities: {
      generate: workflow,
      edit: {
        ...workflow,
        enabled: true,
        maxInputImages: 1,
        maxInputBytes: maxImageBytes,
        imageTypes: ["image/png", "image/jpeg", "image/webp", "image/gif", "image/bmp", "image/tiff"],
      },
    },
    connect: async (connection) => (await import("./music.ts")).comfyUi(connection, workflow.maxTracks),
  },
};

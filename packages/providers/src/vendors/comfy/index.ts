import { type MusicCapabilities, maxImageBytes } from "@mediabus/core/music-capabilities";
import type { ListedVendor } from "../../vendor.ts";
import { cloudUrl, plugin, settingsIn } from "./plugin.ts";
import { inputsOf, Workflow, type WorkflowSettings } from "./workflow.ts";

const maxTracks = 8;

export const comfy: ListedVendor = {
  id: "comfy",
  keyNames: ["COMFY_API_KEY", "COMFY_CLOUD_API_KEY"],
  baseUrl: cloudUrl,
  models: {},
  inferred: [],
  music: {
    models: ["workflow"],
    family: /^workflow$/,
    isPolled: true,
    plugin,
    capabilitiesOf: (_model, config) => capabilitiesOf(settingsIn(config)),
    connect: async (connection) => (await import("./music.ts")).comfyUi(connection, maxTracks),
  },
};

/** A workflow honours the hints that it has a place for. */
function capabilitiesOf(settings: WorkflowSettings | undefined): MusicCapabilities {
  const { data: workflow } = Workflow.safeParse(settings?.workflow);
  const hasLyrics = !!settings && !!workflow && inputsOf(settings, workflow).some(({ role }) => role === "lyrics");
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

import type { ListedVendor } from "../../vendor.ts";
import { defaultModel, modelNamed, models } from "./models.ts";

export const fal: ListedVendor = {
  id: "fal",
  keyNames: ["FAL_KEY", "FAL_API_KEY"],
  baseUrl: "https://queue.fal.run",
  models: {},
  inferred: [],
  music: {
    models: [defaultModel, ...[...models.keys()].filter((model) => model !== defaultModel)],
    family: /^fal-ai\//,
    isPolled: true,
    isDetectedLast: true,
    capabilitiesOf: (model) => ({ generate: modelNamed(model).capabilities, edit: { enabled: false } }),
    connect: async (connection) => (await import("./music.ts")).falMusic(connection),
  },
};

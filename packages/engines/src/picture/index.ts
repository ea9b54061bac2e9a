import type { ListedEngine } from "../engine.ts";

export const picture: ListedEngine = {
  id: "picture",
  kinds: ["image"],
  settingsOf: ({ media: { image } }) => ({ caption: image.localCaption, ocr: image.ocr !== "never" }),
  labelOf: () => "picture",
  read: async (entry, context) => (await import("./read.ts")).readPicture(entry, context),
  toolset: async (settings) => (await import("./setup/toolset.ts")).pictureToolset(settings),
};

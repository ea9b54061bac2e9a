import { packagePath } from "@mediabus/toolchain/package-path";
import type { ListedEngine } from "../engine.ts";

export const document: ListedEngine = {
  id: "document",
  kinds: ["document"],
  settingsOf: ({ media }) => ({ maxPages: media.document.maxPages, ...media.document.pages }),
  labelOf: () => "document",
  read: async (entry, context) => (await import("./read.ts")).readDocument(entry, context),
  planParts: async (entry, context) => (await import("./plan-parts.ts")).planParts(entry, context),
  unpack: async (entry, context) => (await import("../container/unpack.ts")).unpack(entry, context),
  // The parser is built with the package. OCR is the picture engine's, and is installed when a scan is first met.
  toolset: async () => ({
    tools: { documentParserPath: { path: packagePath("dist/document-parser/index.mjs") } },
    install: async () => {},
  }),
};

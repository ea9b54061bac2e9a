import type { EngineSettings } from "@mediabus/core/catalog";
import { sideBySide, type Toolset } from "@mediabus/toolchain/toolset";
import { ocrToolset } from "../../ocr/setup/toolset.ts";
import { captionToolset } from "./caption-toolset.ts";

/** OCR's tools are listed whatever the settings for pictures are, since a document's scanned pages need them too. */
export function pictureToolset({ caption = true, ocr = true }: EngineSettings): Toolset {
  const forText = ocrToolset();
  const forCaptions = caption ? [captionToolset()] : [];
  const installing =
    (toolsets: Toolset[]): Toolset["install"] =>
    (progress) =>
      sideBySide(toolsets.map(({ install }) => install(progress)));
  return {
    tools: { ...forText.tools, ...forCaptions[0]?.tools },
    install: installing(ocr ? [forText, ...forCaptions] : forCaptions),
    installAll: installing([forText, ...forCaptions]),
    parts: { ocr: installing(ocr ? [forText] : []), ...forCaptions[0]?.parts },
  };
}

import type { EngineSettings } from "@mediabus/core/catalog";
import { sideBySide, type Toolset } from "@mediabus/toolchain/toolset";
import { captionToolset } from "./caption-toolset.ts";
import { ocrToolset } from "./ocr-toolset.ts";

export function pictureToolset({ caption = true, ocr = true }: EngineSettings): Toolset {
  const [forText, forCaptions] = [ocrToolset(), caption ? captionToolset() : undefined];
  return {
    // Scanned pages are read with OCR's tools whatever the settings for pictures are.
    tools: { ...forText.tools, ...forCaptions?.tools },
    install: (progress) =>
      sideBySide([ocr ? forText : undefined, forCaptions].flatMap((set) => set?.install(progress) ?? [])),
  };
}

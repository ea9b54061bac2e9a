import type { ChainEnvironment, Entry } from "../chain/entry.ts";
import { entryOf, onlyWhole } from "../chain/to-entry.ts";
import type { Config } from "../config.ts";
import type { FrameSheet } from "../frame-sheet.ts";
import type { PageRange } from "../reading.ts";

// Entries, fitted to a piece of an attachment.

export function followsLanguage(entry: Entry): boolean {
  return entry.type === "engine" && entry.followsLanguageChanges === true;
}

/** The image prompt may ask about photos, so frames are read with the video's. Screens have a job of their own. */
export function framesEntry(entry: Entry, prompt: string, sheet: FrameSheet | undefined, hasScreens: boolean): Entry {
  const limit = entry.maxChars ? ` Respond in at most ${entry.maxChars} characters.` : "";
  const prompted = { ...entry, prompt: prompt + limit };
  if (prompted.type !== "engine") return prompted;
  return { ...prompted, sheet, settings: { ...prompted.settings, ...(hasScreens && { ocr: false }) } };
}

export function pagesEntry(entry: Entry, pages: PageRange): Entry {
  if (entry.type === "engine") return { ...entry, pages };
  return { ...entry, unusable: onlyWhole };
}

/** The picture engine, set to read only the text in a picture. It need not be in any chain. */
export function ocrEntry(config: Config, environment: ChainEnvironment): Entry | undefined {
  const engine = environment.catalog.engines.find(({ kinds }) => kinds.includes("image"));
  const entry =
    engine && entryOf({ type: "engine", id: engine.id, origin: "tools.media.image.ocr" }, config, "image", environment);
  return entry?.type === "engine" ? { ...entry, settings: { ...entry.settings, caption: false } } : undefined;
}

import { rm, writeFile } from "node:fs/promises";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import { classify } from "@mediabus/media/classify";
import { fileSource } from "@mediabus/media/file-source";
import type { EngineContext } from "@mediabus/media/media-file";
import { scratchPath, type Workspace } from "@mediabus/media/workspace";
import { Layout } from "../layout/layout.ts";
import { linesOfCodes, readCodes } from "../ocr/codes.ts";
import { type Decoded, decode } from "../ocr/decode.ts";
import { readPixels, type TextReading, withOcrTools } from "../ocr/read.ts";
import type { Picture } from "../writer/model.ts";
import { asShown } from "./as-shown.ts";
import { pixelSizeOf } from "./pixel-size.ts";
import { extractPicture } from "./run-parser.ts";

export type Found = Omit<TextReading, "ocr"> & { text: string };

/** A code of a logo's size has far fewer. */
const maxCodePixels = 1_200_000;

/** Installs OCR if this is its first use. Without it, the rest of a document can still be read. */
export function withOcr({ workspace, pace }: EngineContext): Promise<Workspace> {
  return pace.uncounted(withOcrTools(workspace)).catch((cause) => {
    throw new Failure("unavailable", "OCR could not be installed. `mediabus setup` says why.", { cause });
  });
}

/** Gets one document's pictures from its parser, and has them read. */
export class Scanner {
  readonly #entry: EngineEntry;
  readonly #context: EngineContext;
  /** So that a scan's tables go on from page to page. */
  readonly #layout = new Layout();
  #workspace?: Promise<Workspace>;

  constructor(entry: EngineEntry, context: EngineContext) {
    this.#entry = entry;
    this.#context = context;
  }

  async textIn(picture: Picture): Promise<Found> {
    const { workspace, pace } = this.#context;
    const signal = AbortSignal.any([workspace.signal, pace.wrapUp]);
    const { bytes, pixels, text, losses } = await extractPicture(picture, this.#entry, this.#context);
    if (bytes.length === 0 && text) return { text, losses, codes: [], notices: [] };
    const decoded = pixels ? { pixels, scale: 1 } : await decodeFile(bytes, { ...workspace, signal });
    const layout = picture.role === "scan" ? this.#layout : undefined;
    this.#workspace ??= withOcr(this.#context);
    const shown = { ...decoded, pixels: asShown(decoded.pixels, picture), layout };
    const { ocr, ...rest } = await readPixels(shown, { ...(await this.#workspace), signal });
    return { ...rest, text: [text, ocr.text].filter(Boolean).join("\n\n"), losses: [...losses, ...rest.losses] };
  }

  /** With no model and no new process, since most of these are logos. */
  async codesIn(picture: Picture): Promise<Found> {
    const { bytes, pixels } = await extractPicture(picture, this.#entry, this.#context);
    const size = pixels ? undefined : pixelSizeOf(bytes);
    const small = size && size.width * size.height <= maxCodePixels ? { ...size, file: bytes } : pixels;
    const { codes = [], losses = [] } = small ? await readCodes(small) : {};
    return { text: linesOfCodes(codes), codes, losses, notices: [] };
  }
}

async function decodeFile(bytes: Buffer, workspace: Workspace): Promise<Decoded> {
  const path = scratchPath(workspace, "picture");
  await writeFile(path, bytes);
  try {
    const { contentType, kind } = await classify(await fileSource(path));
    if (kind !== "image")
      throw new Failure("unsupported", "It is in a format that we do not read. Print the document to PDF.");
    return await decode({ path, contentType, bytes: bytes.length }, workspace);
  } finally {
    await rm(path);
  }
}

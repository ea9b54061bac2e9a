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
import { toGrey } from "../ocr/grey.ts";
import { surveyOf } from "../ocr/ink/survey.ts";
import { readPixels, type TextReading, withOcrTools } from "../ocr/read.ts";
import { sum } from "../ocr/statistics.ts";
import type { Picture } from "../writer/model.ts";
import { asShown } from "./as-shown.ts";
import { pixelSizeOf } from "./pixel-size.ts";
import { extractPicture } from "./run-parser.ts";

export type Found = Omit<TextReading, "ocr"> & { text: string };

/** A drawing that has only words of its own has nothing to be decoded. */
type Opened = Pick<Found, "text" | "losses"> & { decoded?: Decoded };

/** A code of a logo's size has far fewer. */
const maxCodePixels = 1_200_000;
const [minLineLetters, maxLogoLetters] = [4, 22];

/** Installs OCR if this is its first use. Without it, the rest of a document can still be read. */
export function withOcr({ workspace, pace }: EngineContext): Promise<Workspace> {
  return pace.uncounted(withOcrTools(workspace)).catch((cause) => {
    throw new Failure("unavailable", "OCR could not be installed. `mediabus setup` says why.", { cause });
  });
}

/** Gets one document's pictures from its parser, and has them read. */
export class Scanner implements AsyncDisposable {
  readonly #entry: EngineEntry;
  readonly #context: EngineContext;
  /** So that a scan's tables go on from page to page. */
  readonly #layout = new Layout();
  readonly #signal: AbortSignal;
  #workspace?: Promise<Workspace>;
  #ahead?: { picture: Picture; opened: Promise<Opened> };

  constructor(entry: EngineEntry, context: EngineContext) {
    this.#entry = entry;
    this.#context = context;
    this.#signal = AbortSignal.any([context.workspace.signal, context.pace.wrapUp]);
  }

  /** `next` is drawn and decoded while OCR reads this one. */
  async textIn(picture: Picture, next?: Picture): Promise<Found> {
    const { decoded, text, losses } = await (this.#ahead?.picture === picture
      ? this.#ahead.opened
      : this.#open(picture));
    this.#ahead = next && { picture: next, opened: this.#open(next) };
    // Its failure is met when its turn comes.
    this.#ahead?.opened.catch(() => {});
    if (!decoded) return { text, losses, codes: [], notices: [] };
    this.#workspace ??= withOcr(this.#context);
    const layout = picture.role === "scan" ? this.#layout : undefined;
    const { ocr, ...rest } = await readPixels(
      { ...decoded, layout },
      { ...(await this.#workspace), signal: this.#signal },
    );
    return { ...rest, text: [text, ocr.text].filter(Boolean).join("\n\n"), losses: [...losses, ...rest.losses] };
  }

  /** With no model, since most of these are logos. One with no code and more letters than a name is a letterhead. */
  async codesIn(picture: Picture): Promise<Found | "letterhead"> {
    // Two requests at once would take a second parser.
    await this.#ahead?.opened.catch(() => {});
    const extracted = await extractPicture(picture, this.#entry, this.#context);
    const { bytes, pixels } = extracted;
    const size = pixels ? undefined : pixelSizeOf(bytes);
    const small = size && size.width * size.height <= maxCodePixels ? { ...size, file: bytes } : pixels;
    const { codes = [], losses = [] } = small ? await readCodes(small) : {};
    if (picture.isSmall && codes.length === 0 && hasPrint(await this.#decode(extracted, picture))) return "letterhead";
    return { text: linesOfCodes(codes), codes, losses, notices: [] };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#ahead?.opened.catch(() => {});
  }

  async #open(picture: Picture): Promise<Opened> {
    return this.#decode(await extractPicture(picture, this.#entry, this.#context), picture);
  }

  async #decode(
    { bytes, pixels, ...own }: Awaited<ReturnType<typeof extractPicture>>,
    picture: Picture,
  ): Promise<Opened> {
    if (bytes.length === 0 && own.text) return own;
    const workspace = { ...this.#context.workspace, signal: this.#signal };
    const decoded = pixels ? { pixels, scale: 1 } : await decodeFile(bytes, workspace);
    return { ...own, decoded: { ...decoded, pixels: asShown(decoded.pixels, picture) } };
  }
}

function hasPrint({ decoded, text }: Opened): boolean {
  const lines = decoded ? surveyOf(toGrey(decoded.pixels)).chains.map(({ letters }) => letters.length) : [];
  return sum([text.length, ...lines.filter((letters) => letters >= minLineLetters)]) > maxLogoLetters;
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

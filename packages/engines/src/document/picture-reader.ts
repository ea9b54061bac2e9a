import { rm } from "node:fs/promises";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import type { Loss } from "@mediabus/core/loss";
import { classify } from "@mediabus/media/classify";
import { fileSource } from "@mediabus/media/file-source";
import type { EngineContext } from "@mediabus/media/media-file";
import type { Workspace } from "@mediabus/media/workspace";
import type { TextReading } from "../ocr/read.ts";
import { pictureText } from "../writer/block.ts";
import type { PlacedPicture } from "../writer/model.ts";
import { unreadPictures } from "./losses.ts";
import { extractPicture, outOfTime } from "./run-parser.ts";

/** Installs OCR if this is its first use. Without it, a document's other pages can still be read. */
export async function withOcr({ workspace, pace }: EngineContext): Promise<Workspace> {
  const { withOcrTools } = await import("../ocr/read.ts");
  return pace.uncounted(withOcrTools(workspace)).catch((cause) => {
    throw new Failure("unavailable", "OCR could not be installed. `mediabus setup` says why.", { cause });
  });
}

/** Reads a document's scans by OCR, and keeps account of the pictures that it leaves. One that fails costs no other. */
export class PictureReader {
  hasText = false;
  /** The first. */
  failure?: Failure;
  readonly notices = new Set<string>();
  readonly #entry: EngineEntry;
  readonly #context: EngineContext;
  readonly #read = new Set<string>();
  readonly #passedOver: (number | undefined)[] = [];
  readonly #losses: Loss[] = [];

  constructor(entry: EngineEntry, context: EngineContext) {
    this.#entry = entry;
    this.#context = context;
  }

  async textOf(picture: PlacedPicture, page: number | undefined): Promise<string> {
    const { name, role } = picture;
    if (role === "figure") this.#passedOver.push(page);
    // A template's background is on every slide.
    if (role !== "scan" || this.#read.has(name)) return "";
    this.#read.add(name);
    const pages = page ? [page] : undefined;
    const scan = await this.#scan(name).catch((error) => this.#failureOf(error));
    this.#context.pace.progress();
    if (scan instanceof Failure) {
      this.failure ??= scan;
      const message = "A picture that may hold text was not read.";
      this.#losses.push({ code: "unreadPicture", message, advice: scan.message, pages });
      return "";
    }
    for (const loss of scan.losses) this.#losses.push({ ...loss, pages });
    for (const notice of scan.notices) this.notices.add(notice);
    this.hasText ||= scan.ocr.text !== "";
    return pictureText(scan.ocr.text, picture);
  }

  losses(): Loss[] {
    return [...this.#losses, ...unreadPictures(this.#passedOver)];
  }

  async #scan(name: string): Promise<TextReading> {
    const { workspace, pace } = this.#context;
    if (!name) throw new Failure("unsupported", "Pictures in this format are not read. Send them by themselves.");
    const path = await extractPicture(name, this.#entry, this.#context);
    try {
      const picture = await fileSource(path);
      const { contentType, kind } = await classify(picture);
      if (kind !== "image") throw new Failure("unsupported", "Drawings such as EMF are not read. Print it to PDF.");
      const { readText } = await import("../ocr/read.ts");
      const signal = AbortSignal.any([workspace.signal, pace.wrapUp]);
      return await readText({ path, contentType, bytes: picture.bytes }, { ...(await withOcr(this.#context)), signal });
    } finally {
      await rm(path);
    }
  }

  #failureOf(error: unknown): Failure {
    this.#context.workspace.signal.throwIfAborted();
    if (this.#context.pace.wrapUp.aborted) return outOfTime();
    if (error instanceof Failure) return error;
    throw error;
  }
}

import { rm } from "node:fs/promises";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import { classify } from "@mediabus/media/classify";
import { fileSource } from "@mediabus/media/file-source";
import type { ReadContext } from "@mediabus/media/media-file";
import type { Workspace } from "@mediabus/media/workspace";
import { extractPicture } from "./run-parser.ts";

export interface Scan {
  text: string;
  warnings: string[];
  notices: string[];
}

/** Installs OCR if this is its first use. Without it, a document's other pages can still be read. */
export async function withOcr(workspace: Workspace): Promise<Workspace> {
  const { withOcrTools } = await import("../picture/ocr.ts");
  return withOcrTools(workspace).catch((cause) => {
    throw new Failure("unavailable", "OCR could not be installed. `mediabus setup` says why.", { cause });
  });
}

/** Reads a document's pictures by OCR. A picture that fails gives its `Failure`, and costs no other. */
export function scanReader(
  entry: EngineEntry,
  { source, workspace }: ReadContext,
  seconds: number,
): (name: string) => Promise<Scan | Failure> {
  const timeUp = AbortSignal.timeout(Math.max(0, Math.floor(seconds * 1000)));
  const hurried = { ...workspace, signal: AbortSignal.any([workspace.signal, timeUp]) };

  async function read(name: string): Promise<Scan> {
    if (!name) throw new Failure("unsupported", "Pictures in this format are not read. Send them by themselves.");
    const path = await extractPicture(name, entry, { source, workspace: hurried });
    try {
      const picture = await fileSource(path);
      const { contentType, kind } = await classify(picture);
      if (kind !== "image") throw new Failure("unsupported", "Drawings such as EMF are not read. Print it to PDF.");
      const { readText } = await import("../picture/ocr.ts");
      const { ocr, losses, notices } = await readText(
        { path, contentType, bytes: picture.bytes },
        await withOcr(hurried),
      );
      return { text: ocr.text, warnings: losses.map(({ message }) => message), notices };
    } finally {
      await rm(path);
    }
  }

  return (name) =>
    read(name).catch((error) => {
      workspace.signal.throwIfAborted();
      if (timeUp.aborted) return new Failure("timeout", "Time ran out. Raise timeoutSeconds if this recurs.");
      if (error instanceof Failure) return error;
      throw error;
    });
}

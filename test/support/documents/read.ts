import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { warningOf } from "@mediabus/core/loss";
import { document } from "@mediabus/engines/document/index";
import { classify } from "@mediabus/media/classify";
import { fileSource } from "@mediabus/media/file-source";
import { mediaFileOf } from "@mediabus/media/media-file";
import { startClock } from "@mediabus/runtime/pace";
import { toolPaths } from "@mediabus/runtime/tools";

export const fixture = (name: string) => readFileSync(new URL(`../../fixtures/documents/${name}`, import.meta.url));

/** With these options, any try at OCR fails. */
export const noOcr = {
  tools: { ocrModelsPath: "/missing", tesseractPath: "/missing", ffmpegPath: "/missing", ffprobePath: "/missing" },
};

/** The engine's own calls on a file, with the built parser. `options` are an entry's, `maxPages`, `owner` and `password`. */
export async function withDocument(content: Uint8Array | string, options, work) {
  const { maxPages = 500, tools, owner, password, ...given } = options;
  const directory = mkdtempSync(join(tmpdir(), "mediabus-test-"));
  try {
    const path = join(directory, "no-telling-name");
    writeFileSync(path, content);
    const bytes = await fileSource(path);
    const { contentType, kind } = await classify(bytes);
    if (kind !== "document") throw new Error(`It was taken for ${contentType}.`);
    const entry = { maxChars: 200_000, timeoutSeconds: 120, settings: { maxPages }, ...given };
    const source = mediaFileOf({ path, contentType, bytes: bytes.bytes }, kind);
    using clock = startClock({ seconds: entry.timeoutSeconds });
    const workspace = { tools: { ...(await toolPaths()), ...tools }, directory, signal: clock.timeUp };
    return await work(entry, { source, workspace, pace: clock.pace, owner, password });
  } finally {
    rmSync(directory, { recursive: true });
  }
}

/** With its losses also as `warnings`, in the words that a result has for them. */
export async function readDocument(content, options = {}) {
  const reading = await withDocument(content, options, document.read);
  return { ...reading, warnings: reading.losses.map(warningOf) };
}

export const textOf = async (content, options = {}) => (await readDocument(content, options)).text;

import { createReadStream } from "node:fs";
import { mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PresignedUpload } from "@mediabus/core/http/shapes";
import { strictJson } from "@mediabus/core/text";
import type { NamedContent } from "../attachment.ts";
import { MediabusError } from "../error.ts";
import type { Content } from "../message.ts";
import type { Ask } from "./api.ts";
import { exchange } from "./exchange.ts";

export interface Server {
  ask: Ask;
  maxUploadBytes: number;
  signal?: AbortSignal;
}

/** Content whose size is known, and which can be read again for another try. */
interface Measured {
  bytes: number;
  open(): Uint8Array | AsyncIterable<Uint8Array>;
}

/** Sends a file to a link of its own, which takes any size on any server. Gives the `uri` to name it by. */
export async function upload(server: Server, { content, filename }: NamedContent): Promise<string> {
  const { ask, maxUploadBytes, signal } = server;
  async function put({ bytes, open }: Measured): Promise<string> {
    const order = { path: "/v1/uploads", body: strictJson({ filename, bytes }) };
    const { uri, url, method, ...link } = await ask(order, PresignedUpload);
    const headers = { ...link.headers, "content-length": String(bytes) };
    const request = (): RequestInit => ({ method, headers, body: open(), duplex: "half" });
    await exchange({ url, request, read: (response) => response.arrayBuffer(), signal });
    return uri;
  }

  const measured = await measure(content);
  if (measured) return put(measured);
  // A link is for an exact size, so a stream waits on disk until that is known.
  const folder = await mkdtemp(join(tmpdir(), "mediabus-upload-"));
  try {
    const path = join(folder, "content");
    const chunks = typeof content === "string" ? createReadStream(content) : (content as AsyncIterable<Uint8Array>);
    await writeFile(path, upTo(maxUploadBytes, chunks), { signal });
    return await put((await measure(path)) ?? { bytes: 0, open: () => new Uint8Array() });
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function* upTo(maxBytes: number, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new MediabusError("tooLarge", `A file may have at most ${maxBytes} bytes.`);
    yield chunk;
  }
}

async function measure(content: Content): Promise<Measured | undefined> {
  if (content instanceof Uint8Array) return { bytes: content.length, open: () => content };
  if (content instanceof Blob) return { bytes: content.size, open: () => content.stream() };
  // A pipe, like an empty file, says that it has no bytes.
  const bytes = typeof content === "string" && (await stat(content)).size;
  return bytes ? { bytes, open: () => createReadStream(content, { end: bytes - 1 }) } : undefined;
}

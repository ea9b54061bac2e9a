import { setTimeout as sleep } from "node:timers/promises";
import { Failure, orFailure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import * as z from "zod";
import type { ReadRequest } from "../../adapter.ts";
import { extra } from "../../answers.ts";
import { fileBody, jsonBody } from "../../http/body.ts";
import { parseReply } from "../../http/reply.ts";
import { geminiUrl } from "./api.ts";

const maxPollMs = 2000;
const deleteTimeoutMs = 3000;

const StoredFile = z.object({
  name: z.string().regex(/^files\/[\w-]+$/),
  uri: z.string(),
  state: extra(z.string()),
  error: extra(z.object({ message: z.string() })),
});
type StoredFile = z.infer<typeof StoredFile>;

type Connection = Pick<ReadRequest, "baseUrl" | "headers" | "http" | "signal">;

/** Keeps a file in Gemini's Files API for as long as `use` takes. */
export async function withStoredFile<Value>(
  connection: Connection,
  file: LocalFile,
  use: (uri: string) => Promise<Value>,
): Promise<Value> {
  const { baseUrl, headers, http, signal } = connection;
  let stored = await upload(connection, file);
  const url = geminiUrl(baseUrl, `v1beta/${stored.name}`);
  try {
    for (let waitMs = 250; stored.state === "PROCESSING"; waitMs = Math.min(waitMs * 2, maxPollMs)) {
      await sleep(waitMs, undefined, { signal });
      stored = parseReply(StoredFile, await http.send({ url, headers, signal }));
    }
    if (stored.state === "FAILED") {
      throw new Failure(
        "badRequest",
        `Gemini could not process the file: ${stored.error?.message ?? "no cause given"}`,
      );
    }
    return await use(stored.uri);
  } finally {
    // This must also run once the entry's time is up. If it fails, Google drops the file after 48 hours.
    await orFailure(http.send({ url, method: "DELETE", headers, signal: AbortSignal.timeout(deleteTimeoutMs) }));
  }
}

async function upload({ baseUrl, headers, http, signal }: Connection, file: LocalFile): Promise<StoredFile> {
  const url = geminiUrl(baseUrl, "upload/v1beta/files");
  const started = await http.send({
    url,
    headers: {
      ...headers,
      "x-goog-upload-protocol": "resumable",
      "x-goog-upload-command": "start",
      "x-goog-upload-header-content-length": String(file.bytes),
      "x-goog-upload-header-content-type": file.contentType,
    },
    body: jsonBody({ file: { displayName: "mediabus" } }),
    signal,
  });
  // Only its query is taken, so that the file and the key go nowhere but to the configured host.
  const session = URL.parse(started.headers["x-goog-upload-url"] ?? "")?.search;
  if (!session) throw new Failure("unavailable", "The Files API gave no upload address. Check the entry's baseUrl.");
  const finished = await http.send({
    url: url + session,
    headers: { ...headers, "x-goog-upload-offset": "0", "x-goog-upload-command": "upload, finalize" },
    body: fileBody(file),
    signal,
  });
  return parseReply(z.object({ file: StoredFile }), finished).file;
}

import { createReadStream } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import type { LocalFile } from "@mediabus/core/files";
import type { ResultStore } from "@mediabus/core/storage/results";
import { clientOptions } from "./client-options.ts";
import { getObject, s3, s3Uri, statusOf } from "./s3-objects.ts";
import { setting } from "./settings.ts";

const Bucket = setting("RESULTS_BUCKET");

export const results: ResultStore = {
  uriOf: (key) => s3Uri(Bucket, key),
  async put(Key, Body, ContentType) {
    await s3.send(new PutObjectCommand({ Bucket, Key, Body, ContentType }));
  },
  putFile,
  getText: async (Key) => (await getObject({ Bucket, Key }))?.Body.transformToString(),
};

/** The SDK repeats no request whose body is a stream, so each try opens the file again. */
async function putFile(Key: string, file: LocalFile, tries = 1): Promise<void> {
  try {
    await using Body = createReadStream(file.path);
    await s3.send(
      new PutObjectCommand({ Bucket, Key, Body, ContentLength: file.bytes, ContentType: file.contentType }),
    );
  } catch (error) {
    const isOurFault = statusOf(error) >= 400 && statusOf(error) < 500;
    if (isOurFault || tries === clientOptions.maxAttempts) throw error;
    await sleep(100 * 2 ** tries);
    await putFile(Key, file, tries + 1);
  }
}

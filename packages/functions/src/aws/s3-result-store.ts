import { createReadStream } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import type { LocalFile } from "@mediabus/core/files";
import type { ResultStore } from "@mediabus/core/storage/results";
import { clientOptions } from "./client-options.ts";
import { getObject, s3, s3Uri, statusOf } from "./s3-objects.ts";

export function s3ResultStore(bucket: string): ResultStore {
  return {
    uriOf: (key) => s3Uri(bucket, key),
    async put(key, content, contentType) {
      await s3.send(new PutObjectCommand({ Bucket: bucket, Key: key, Body: content, ContentType: contentType }));
    },
    putFile: (key, file) => putFile(bucket, key, file),
    async getText(key) {
      const object = await getObject({ Bucket: bucket, Key: key });
      return object?.Body.transformToString();
    },
  };
}

/** The SDK repeats no request whose body is a stream, so each try opens the file again. */
async function putFile(Bucket: string, Key: string, file: LocalFile, tries = 1): Promise<void> {
  try {
    await using Body = createReadStream(file.path);
    await s3.send(
      new PutObjectCommand({ Bucket, Key, Body, ContentLength: file.bytes, ContentType: file.contentType }),
    );
  } catch (error) {
    const isOurFault = statusOf(error) >= 400 && statusOf(error) < 500;
    if (isOurFault || tries === clientOptions.maxAttempts) throw error;
    await sleep(100 * 2 ** tries);
    await putFile(Bucket, Key, file, tries + 1);
  }
}

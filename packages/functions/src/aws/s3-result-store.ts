import { createReadStream } from "node:fs";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import type { ResultStore } from "@mediabus/core/storage/result-store";
import { getObject, s3, s3Uri } from "./s3-objects.ts";

export function s3ResultStore(bucket: string): ResultStore {
  return {
    uriOf: (key) => s3Uri(bucket, key),
    async put(key, content, contentType) {
      await s3.send(new PutObjectCommand({ Bucket: bucket, Key: key, Body: content, ContentType: contentType }));
    },
    async putFile(key, { path, bytes, contentType }) {
      await using body = createReadStream(path);
      await s3.send(
        new PutObjectCommand({ Bucket: bucket, Key: key, Body: body, ContentLength: bytes, ContentType: contentType }),
      );
    },
    async getText(key) {
      const object = await getObject({ Bucket: bucket, Key: key });
      return object?.Body.transformToString();
    },
  };
}

import { DeleteItemCommand } from "@aws-sdk/client-dynamodb";
import { DeleteObjectCommand, ListObjectVersionsCommand } from "@aws-sdk/client-s3";
import type { Eraser } from "@mediabus/core/erase/stores";
import { conditionFailed, dynamo, toItem } from "../aws/dynamo-table.ts";
import { s3, statusOf } from "../aws/s3-objects.ts";
import { setting } from "../aws/settings.ts";
import { inbox } from "../messages/inbox.ts";
import { earlyMemos } from "../messages/memo-table.ts";
import { remover, resultKeys } from "./remover.ts";

const badRequest = 400;

export const eraser: Eraser = {
  ...remover,
  earlyMemos,
  async upload(Key, VersionId) {
    if (!VersionId) return inbox.erase(Key);
    const Bucket = inbox.bucket;
    await s3.send(new DeleteObjectCommand({ Bucket, Key, VersionId })).catch((error) => {
      // S3 refuses a version id that is not of its own making, which a manifest may name.
      if (statusOf(error) !== badRequest || error.name !== "InvalidArgument") throw error;
    });
    // A delete marker that hides nothing still shows the file's name.
    const page = await s3.send(new ListObjectVersionsCommand({ Bucket, Prefix: Key, MaxKeys: 20 }));
    const hasKey = (listed: { Key?: string }): boolean => listed.Key === Key;
    if (page.Versions?.some(hasKey) || (page.IsTruncated && page.NextKeyMarker === Key)) return;
    for (const marker of page.DeleteMarkers?.filter(hasKey) ?? []) {
      await s3.send(new DeleteObjectCommand({ Bucket, Key, VersionId: marker.VersionId }));
    }
  },
  async lock({ taskId, revision }) {
    const request = new DeleteItemCommand({
      TableName: setting("TASKS_TABLE"),
      Key: toItem({ taskId }),
      ConditionExpression: "revision = :revision",
      ExpressionAttributeValues: toItem({ ":revision": revision }),
    });
    await dynamo.send(request).catch(conditionFailed);
  },
  async uploadKeys(Prefix, MaxKeys) {
    const page = await s3.send(new ListObjectVersionsCommand({ Bucket: inbox.bucket, Prefix, MaxKeys }));
    const listed = [...(page.Versions ?? []), ...(page.DeleteMarkers ?? [])];
    return [...new Set(listed.flatMap(({ Key }) => Key ?? []))];
  },
  resultKeys,
};

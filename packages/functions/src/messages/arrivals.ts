import { Arrival } from "@mediabus/core/message/message-row";
import * as z from "zod";

const S3Object = z.object({ key: z.string(), size: z.number().optional(), versionId: z.string().nullish() });

/** S3 greets a new queue with a test event, which has no records. */
const Notification = z.union([
  z.object({ Records: z.array(z.object({ s3: z.object({ object: S3Object }) })) }),
  z.object({ Event: z.literal("s3:TestEvent") }).transform(() => ({ Records: [] })),
]);

export const UploadsMessage = z.union([
  Arrival.transform((arrival) => [arrival]),
  Notification.transform(({ Records }) => Records.flatMap(({ s3 }) => arrivalsIn(s3.object))),
]);

function arrivalsIn({ key: encodedKey, size, versionId }: z.infer<typeof S3Object>): Arrival[] {
  // S3 encodes a key as a form does.
  const key = decodeURIComponent(encodedKey.replaceAll("+", " "));
  const isFolderMarker = key.endsWith("/") && !size;
  return isFolderMarker ? [] : [{ formatVersion: 1, key, versionId: versionId ?? undefined }];
}

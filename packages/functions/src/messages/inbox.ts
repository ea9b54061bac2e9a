import {
  DeleteObjectCommand,
  HeadObjectCommand,
  type HeadObjectCommandOutput,
  type ObjectVersion as Listed,
  ListObjectVersionsCommand,
} from "@aws-sdk/client-s3";
import { Failure } from "@mediabus/core/failure";
import type { Inbox, ObjectVersion } from "@mediabus/core/intake/inbox";
import { getObject, type S3Object, s3, s3Uri, statusOf } from "../aws/s3-objects.ts";
import { setting } from "../aws/settings.ts";

const Bucket = setting("INBOX_BUCKET");

/** Enough to tell what most files are, so that one request gives metadata and kind. */
const headBytes = 64 * 1024;
const rangeNotSatisfiable = 416;

export const inbox: Inbox = {
  bucket: Bucket,
  uriOf: (key) => s3Uri(Bucket, key),
  async open(Key, versionId) {
    const opened = await openObject(Key, versionId);
    if (!opened) return undefined;
    const {
      VersionId = versionId,
      ContentRange,
      ContentLength,
      ContentType,
      LastModified,
      Metadata = {},
    } = opened.object;
    const bytes = Number(ContentRange?.split("/")[1] ?? ContentLength);
    return {
      location: { uri: s3Uri(Bucket, Key), versionId: VersionId },
      metadata: Metadata,
      declaredType: ContentType,
      writtenAt: Number(LastModified),
      bytes,
      async read(start, end) {
        const stop = Math.min(end, bytes);
        if (stop <= Math.max(start, opened.head.length)) return opened.head.subarray(start, stop);
        const object = await getObject({ Bucket, Key, VersionId, Range: `bytes=${start}-${stop - 1}` });
        if (!object) throw new Failure("notFound", "The file was deleted while it was being read.");
        return readRange(object, start, stop);
      },
    };
  },
  versionsOf,
  async erase(Key) {
    for (const { versionId: VersionId } of await versionsOf(Key)) {
      await s3.send(new DeleteObjectCommand({ Bucket, Key, VersionId }));
    }
  },
};

/** S3 lists a key's versions newest first, ahead of those of any longer key that starts alike. */
async function versionsOf(key: string): Promise<ObjectVersion[]> {
  const found: ObjectVersion[] = [];
  for (let marker = {}; ; ) {
    const page = await s3.send(new ListObjectVersionsCommand({ Bucket, Prefix: key, ...marker }));
    const listed: Listed[] = [...(page.Versions ?? []), ...(page.DeleteMarkers ?? [])];
    for (const { Key, VersionId = "null", LastModified, ETag } of listed) {
      if (Key === key) found.push({ versionId: VersionId, writtenAt: Number(LastModified), etag: ETag });
    }
    if (!page.IsTruncated || page.NextKeyMarker !== key)
      return found.reverse().sort((a, b) => a.writtenAt - b.writtenAt);
    marker = { KeyMarker: key, VersionIdMarker: page.NextVersionIdMarker };
  }
}

async function openObject(
  Key: string,
  VersionId: string | undefined,
): Promise<{ object: HeadObjectCommandOutput; head: Uint8Array } | undefined> {
  try {
    const object = await getObject({ Bucket, Key, VersionId, Range: `bytes=0-${headBytes - 1}` });
    return object && { object, head: await readRange(object, 0, headBytes) };
  } catch (error) {
    // S3 refuses a version id that is not of its own making. Its other 400s, such as an expired token, may pass.
    if (VersionId && error instanceof Error && error.name === "InvalidArgument") return undefined;
    // An empty object has no range.
    if (statusOf(error) !== rangeNotSatisfiable) throw error;
    return { object: await s3.send(new HeadObjectCommand({ Bucket, Key, VersionId })), head: new Uint8Array() };
  }
}

/** HTTP lets a server ignore a range and send everything, so this goes by what it says it sent. */
async function readRange({ Body, ContentRange }: S3Object, start: number, end: number): Promise<Uint8Array> {
  const kept: Buffer[] = [];
  let position = ContentRange ? start : 0;
  for await (const chunk of Body as AsyncIterable<Buffer>) {
    if (position + chunk.length > start) kept.push(chunk.subarray(Math.max(0, start - position), end - position));
    position += chunk.length;
    if (position > end) break;
  }
  return Buffer.concat(kept);
}

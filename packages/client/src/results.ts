import { GetObjectCommand, NoSuchKey, type S3Client } from "@aws-sdk/client-s3";
import { MediabusError } from "./error.ts";

/** Reads what an event points to: a track, subtitles or a whole detail. */
export async function readObject(s3: S3Client, uri: string): Promise<Uint8Array> {
  // Not `new URL`: the key is not percent-encoded, and may hold `#` or `?`.
  const [, bucket, key] = /^s3:\/\/([^/]+)\/(.+)$/s.exec(uri) ?? [];
  if (!key) throw new MediabusError("badRequest", `Cannot read ${uri}. Give an s3:// URI from a result or an event.`);
  try {
    const { Body } = await s3.send(new GetObjectCommand({ Bucket: bucket, Key: key }));
    return (await Body?.transformToByteArray()) ?? new Uint8Array();
  } catch (error) {
    if (!(error instanceof NoSuchKey)) throw error;
    throw new MediabusError("notFound", `${uri} is gone, as results are after retentionDays. Make the request again.`);
  }
}

export async function readJson(s3: S3Client, uri: string): Promise<unknown> {
  return JSON.parse(new TextDecoder().decode(await readObject(s3, uri)));
}

import { GetObjectCommand, NoSuchKey, type S3Client } from "@aws-sdk/client-s3";
import { getSignedUrl } from "@aws-sdk/s3-request-presigner";
import { MediabusError } from "../error.ts";

function locationOf(uri: string): { Bucket: string; Key: string } {
  // Not `new URL`: the key is not percent-encoded, and may hold `#` or `?`.
  const [, Bucket, Key] = /^s3:\/\/([^/]+)\/(.+)$/s.exec(uri) ?? [];
  if (!Bucket || !Key)
    throw new MediabusError("badRequest", `Cannot read ${uri}. Give an s3:// URI from a result or an event.`);
  return { Bucket, Key };
}

/** Signs for results alone, since the caller's role may read much else and a URI can come from a user. */
export async function presignDownload(
  { s3, bucket }: { s3: S3Client; bucket: string | undefined },
  uri: string,
  expiresIn: number,
): Promise<string> {
  if (!bucket) throw new MediabusError("badRequest", "For a URL, give connect() a stage, or resultsBucket too.");
  const { Bucket, Key } = locationOf(uri);
  if (Bucket !== bucket || !/^(results|tracks)\//.test(Key) || Key.split("/").includes("..")) {
    throw new MediabusError("badRequest", `${uri} is not one of this stack's tracks, subtitles or results.`);
  }
  return getSignedUrl(s3, new GetObjectCommand({ Bucket, Key }), { expiresIn });
}

/** Reads what an event points to: a track, subtitles or a whole detail. */
export async function openObject(s3: S3Client, uri: string): Promise<Response> {
  try {
    const { Body } = await s3.send(new GetObjectCommand(locationOf(uri)));
    return new Response(Body?.transformToWebStream());
  } catch (error) {
    if (!(error instanceof NoSuchKey)) throw error;
    throw new MediabusError("notFound", `${uri} is gone, as results are after retentionDays. Make the request again.`);
  }
}

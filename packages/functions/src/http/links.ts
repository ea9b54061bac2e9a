import { GetObjectCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { getSignedUrl } from "@aws-sdk/s3-request-presigner";
import { type Links, linkSeconds } from "@mediabus/core/http/backend";
import { metadataHeaders } from "@mediabus/core/intake/upload-metadata";
import { downloadAs } from "@mediabus/core/parsing/header-text";
import { parseS3Uri } from "../aws/s3-objects.ts";
import { setting } from "../aws/settings.ts";

// By default the SDK would sign the checksum of an empty body into the URL.
const signer = new S3Client({
  requestChecksumCalculation: "WHEN_REQUIRED",
  responseChecksumValidation: "WHEN_REQUIRED",
});

/** Presigned URLs, which can do only what this function's role may. Signing one makes no call. */
export async function s3Links(): Promise<Links> {
  const inbox = setting("INBOX_BUCKET");
  return {
    origins: [...new Set(await Promise.all([inbox, setting("RESULTS_BUCKET")].map(originOf)))],
    download({ uri, versionId }, { filename, contentType }, expiresIn = linkSeconds) {
      const served = { ResponseContentType: contentType, ResponseContentDisposition: downloadAs(filename) };
      const get = new GetObjectCommand({ ...parseS3Uri(uri), VersionId: versionId, ...served });
      return getSignedUrl(signer, get, { expiresIn });
    },
    async upload(Key, { bytes, seconds, metadata }) {
      // The length is signed, so S3 takes no other. Clients set that header themselves, and browsers insist on it.
      // So is the condition, by which S3 refuses a second use.
      const put = new PutObjectCommand({
        Bucket: inbox,
        Key,
        ContentLength: bytes,
        IfNoneMatch: "*",
        Metadata: metadata,
      });
      const named = metadataHeaders(metadata);
      const url = await getSignedUrl(signer, put, {
        expiresIn: seconds,
        unhoistableHeaders: new Set(Object.keys(named)),
      });
      return { url, headers: { "if-none-match": "*", ...named } };
    },
  };
}

/** The SDK alone knows how a bucket is addressed in this region. */
async function originOf(Bucket: string): Promise<string> {
  return new URL(await getSignedUrl(signer, new GetObjectCommand({ Bucket, Key: "any" }))).origin;
}

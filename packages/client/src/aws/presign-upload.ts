import { PutObjectCommand } from "@aws-sdk/client-s3";
import { getSignedUrl } from "@aws-sdk/s3-request-presigner";
import { manifestOf } from "@mediabus/core/intake/manifest";
import { withPrivatePassword } from "@mediabus/core/intake/private-password";
import { metadataHeaders, uploadMetadataLimits, writeUploadMetadata } from "@mediabus/core/intake/upload-metadata";
import { MediabusError } from "../error.ts";
import type { PresignedUpload, PresignOptions } from "../message.ts";
import { type Inbox, nameBesideKey, newKey, putSecret } from "./inbox.ts";

export async function presignUpload(
  { s3, bucket }: Inbox,
  { filename, bytes, expiresInSeconds, ...fields }: PresignOptions,
): Promise<PresignedUpload> {
  const said = await withPrivatePassword(manifestOf(fields), (password) => putSecret({ s3, bucket }, password));
  const metadata = writeUploadMetadata(said, nameBesideKey(filename));
  if (!metadata) throw new MediabusError("badRequest", `${uploadMetadataLimits} Shorten it, or use send().`);
  const key = newKey("uploads", filename);
  // S3 refuses a second use, since the key is then taken.
  const object = { Bucket: bucket, Key: key, Metadata: metadata, ContentLength: bytes, IfNoneMatch: "*" };
  const headers = { ...metadataHeaders(metadata), "if-none-match": "*" };
  // As headers, the caption and the session stay out of the URL, and so out of access logs.
  const signing = { expiresIn: expiresInSeconds, unhoistableHeaders: new Set(Object.keys(headers)) };
  return { url: await getSignedUrl(s3, new PutObjectCommand(object), signing), method: "PUT", headers, key };
}

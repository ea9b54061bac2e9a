import { Failure } from "../failure.ts";

const maxKeyBytes = 1024;

/** The inbox key that a path names. A path is a key or `s3://` URI under `attachments/`, and reaches nothing else. */
export function attachmentKey(path: string, inboxBucket: string): string {
  const uriPrefix = `s3://${inboxBucket}/`;
  const key = path.startsWith(uriPrefix) ? path.slice(uriPrefix.length) : path.replace(/^\.?\//, "");
  // An HTTP client would resolve dot segments, and so leave the folder.
  const staysInside = key.startsWith("attachments/") && !/[\\/]\.\.?([\\/]|$)/.test(key);
  if (!staysInside) {
    throw new Failure(
      "badRequest",
      `A path must be a key under attachments/, or a URI under ${uriPrefix}attachments/. Upload the file there, or give it as a URL.`,
    );
  }
  if (key.endsWith("/") || !key.isWellFormed() || Buffer.byteLength(key) > maxKeyBytes) {
    throw new Failure("badRequest", `A path must name a file, in at most ${maxKeyBytes} bytes of valid Unicode.`);
  }
  return key;
}

/** A path may end in `?versionId=V`, which names one version of its key. */
export function attachmentVersion(path: string, inboxBucket: string): { key: string; versionId?: string } {
  const [, bare = path, written] = /^(.*)\?versionId=(.*)$/is.exec(path) ?? [];
  const key = attachmentKey(bare, inboxBucket);
  if (written === undefined) return { key };
  const versionId = written.replace(/%(2B|2F|3D)/gi, decodeURIComponent);
  if (!/^[\w.+/=-]{1,1024}$/.test(versionId) || versionId === "undefined") {
    throw new Failure(
      "badRequest",
      "After ?versionId= a path must have the x-amz-version-id that S3 gave for the upload.",
    );
  }
  return { key, versionId };
}

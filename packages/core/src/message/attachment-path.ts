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

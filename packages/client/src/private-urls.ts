import { randomUUID } from "node:crypto";
import { PutObjectCommand, type S3Client, S3ServiceException } from "@aws-sdk/client-s3";
import { redactUrl } from "@mediabus/core/text";
import type { HasFeature } from "./features.ts";
import { warnOnce } from "./warn.ts";

/** A URL as a manifest names it. With a `key`, `url` is redacted and the whole of it is in that object. */
export interface NamedUrl {
  url: string;
  key?: string;
}

/** Keeps a URL's password, query and bot token out of the manifest, if the stack can find them elsewhere. */
export function urlNamer(s3: S3Client, bucket: string, hasFeature: HasFeature): (url: URL) => Promise<NamedUrl> {
  async function store(href: string): Promise<string | undefined> {
    const key = `urls/${randomUUID()}`;
    try {
      await s3.send(new PutObjectCommand({ Bucket: bucket, Key: key, Body: href, ContentType: "text/uri-list" }));
      return key;
    } catch (error) {
      if (error instanceof S3ServiceException && error.name === "AccessDenied") return undefined;
      throw error;
    }
  }

  return async ({ href, host }) => {
    const redacted = redactUrl(href);
    if (redacted === href || !host) return { url: href };
    // An older stack would fetch the redacted URL.
    const isSupported = await hasFeature("privateUrls").catch(() => false);
    const key = isSupported ? await store(href) : undefined;
    if (key) return { url: redacted, key };
    const advice = "Upgrade the stack, and give this program its current uploader policy.";
    warnOnce("MEDIABUS_URL_STORED", `A URL's password, query or token was stored in its message's manifest. ${advice}`);
    return { url: href };
  };
}

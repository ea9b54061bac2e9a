import type { Config } from "../config.ts";
import { Failure, orFailure } from "../failure.ts";
import type { Classification } from "../files.ts";
import { maxImageBytes } from "../music-capabilities.ts";
import { redactUrl, shorten } from "../text.ts";
import type { PinnedImage } from "./task-row.ts";

type Found = Classification & PinnedImage;

/** Each method gives a file at a place where it cannot change, or throws a `Failure`. */
export interface ImageSource {
  fromPath(path: string): Promise<Found>;
  /** Keeps to `imageUrlRules`. */
  fromUrl(url: string): Promise<Found>;
}

/** The caller is waiting, so a download gets less time than an attachment's. */
export function imageUrlRules({ media: { urls } }: Config): Config["media"]["urls"] {
  return { ...urls, maxBytes: maxImageBytes, timeoutSeconds: Math.min(urls.timeoutSeconds, 30) };
}

/** Throws a `Failure` that names the first image that cannot be used. */
export async function pinImages(references: string[], source: ImageSource): Promise<PinnedImage[]> {
  const images = await Promise.all(references.map((reference) => orFailure(pin(reference, source))));
  return images.map((image, index) => {
    if (!(image instanceof Failure)) return image;
    const reference = references[index] ?? "";
    const name = shorten(isUrl(reference) ? redactUrl(reference) : reference, 200);
    throw new Failure(image.reason, `The reference image ${JSON.stringify(name)} cannot be used. ${image.message}`);
  });
}

async function pin(reference: string, source: ImageSource): Promise<PinnedImage> {
  const { kind, ...image } = await (isUrl(reference) ? source.fromUrl(reference) : source.fromPath(reference));
  if (image.bytes === 0) throw new Failure("unreadable", "It is empty.");
  if (kind !== "image") {
    throw new Failure("unreadable", `Its content is ${image.contentType}. Send a picture, such as a JPEG or PNG.`);
  }
  if (image.bytes > maxImageBytes) throw new Failure("tooLarge", "It is over 20 MiB. Send a smaller copy.");
  return image;
}

function isUrl(reference: string): boolean {
  return /^(?!s3:)[a-z][a-z\d+.-]+:\/\//i.test(reference);
}

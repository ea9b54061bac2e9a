import * as z from "zod";
import type { Unchecked } from "./earlier.ts";

/** The kinds of attachment, in the order that their outputs appear in a body. */
export const kinds = ["image", "audio", "video", "document"] as const;

export const Kind = z.enum(kinds);
export type Kind = z.infer<typeof Kind>;

/** Earlier releases stored an attachment's kind as `capability`. */
export function withKind({ capability, ...stored }: Unchecked): Unchecked {
  return capability ? { kind: capability, ...stored } : stored;
}

interface KindFacts {
  /** The heading of its block in a body, and the label of the text there. */
  title: string;
  label: string;
  /** Its text is a model's account of it, which loses nothing of the sender's by being cut. */
  isDescribed: boolean;
  /** For an entry that sets none. */
  defaults: { maxChars?: number; maxBytes: number; timeoutSeconds: number };
}

const mebibyte = 1024 * 1024;

export const kindFacts: Record<Kind, KindFacts> = {
  image: {
    title: "Image",
    isDescribed: true,
    label: "Description",
    defaults: { maxChars: 500, maxBytes: 10 * mebibyte, timeoutSeconds: 60 },
  },
  audio: {
    title: "Audio",
    isDescribed: false,
    label: "Transcript",
    defaults: { maxBytes: 20 * mebibyte, timeoutSeconds: 60 },
  },
  video: {
    title: "Video",
    isDescribed: true,
    label: "Description",
    defaults: { maxChars: 500, maxBytes: 50 * mebibyte, timeoutSeconds: 120 },
  },
  document: {
    title: "Document",
    isDescribed: false,
    label: "Text",
    defaults: { maxChars: 200_000, maxBytes: 50 * mebibyte, timeoutSeconds: 120 },
  },
};

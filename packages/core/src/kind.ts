import * as z from "zod";

/**
 * The kinds of attachment, in the order that their outputs appear in a body. Config files, events and stored rows name
 * the field that holds one `capability`.
 */
export const kinds = ["image", "audio", "video"] as const;

export const Kind = z.enum(kinds);
export type Kind = z.infer<typeof Kind>;

interface KindFacts {
  /** The heading of its block in a body, and the label of the text there. */
  title: string;
  label: string;
  /** For an entry that sets none. */
  defaults: { maxChars?: number; maxBytes: number; timeoutSeconds: number };
}

const mebibyte = 1024 * 1024;

export const kindFacts: Record<Kind, KindFacts> = {
  image: {
    title: "Image",
    label: "Description",
    defaults: { maxChars: 500, maxBytes: 10 * mebibyte, timeoutSeconds: 60 },
  },
  audio: { title: "Audio", label: "Transcript", defaults: { maxBytes: 20 * mebibyte, timeoutSeconds: 60 } },
  video: {
    title: "Video",
    label: "Description",
    defaults: { maxChars: 500, maxBytes: 50 * mebibyte, timeoutSeconds: 120 },
  },
};

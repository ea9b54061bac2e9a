import * as z from "zod";

/** The largest reference image that any vendor is sent. */
export const maxImageBytes = 20 * 1024 * 1024;

export const ModeCapabilities = z.object({
  maxTracks: z.number(),
  supportsLyrics: z.boolean(),
  supportsInstrumental: z.boolean(),
  supportsDuration: z.boolean(),
  minDurationSeconds: z.number().optional(),
  maxDurationSeconds: z.number().optional(),
  supportsFormat: z.boolean(),
  supportedFormats: z.array(z.string()),
  maxPromptChars: z.number().optional(),
  maxLyricsChars: z.number().optional(),
});
export type ModeCapabilities = z.infer<typeof ModeCapabilities>;

/** `generate` is for a prompt alone, and `edit` for one with reference images. */
export const MusicCapabilities = z.object({
  generate: ModeCapabilities,
  edit: z.discriminatedUnion("enabled", [
    z.object({ enabled: z.literal(false) }),
    ModeCapabilities.extend({
      enabled: z.literal(true),
      maxInputImages: z.number(),
      maxInputBytes: z.number().describe("Of all the images together."),
      imageTypes: z.array(z.string()),
    }),
  ]),
});
export type MusicCapabilities = z.infer<typeof MusicCapabilities>;

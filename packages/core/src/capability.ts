import * as z from "zod";

/** The kinds of media, in the order that their outputs appear in a body. */
export const capabilities = ["image", "audio", "video"] as const;

export const Capability = z.enum(capabilities);
export type Capability = z.infer<typeof Capability>;

import * as z from "zod";

export interface ApiAnswer<Details = unknown> {
  /** For an agent to read. */
  text: string;
  details: Details;
}

/** The answer to a call that an operation turned down by throwing a `Failure`. Nothing was started. */
export const ApiRefusal = z.object({
  isError: z.literal(true),
  text: z.string(),
  details: z.object({ error: z.object({ reason: z.string(), message: z.string() }) }),
});
export type ApiRefusal = z.infer<typeof ApiRefusal>;

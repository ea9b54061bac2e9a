import * as z from "zod";

/** A call to the `api` function. */
export const ApiRequest = z.strictObject({
  operation: z.string(),
  arguments: z.record(z.string(), z.unknown()).default({}),
  context: z.record(z.string(), z.unknown()).default({}),
  requestId: z.string().min(1).max(200).optional(),
});
export type ApiRequest = z.infer<typeof ApiRequest>;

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

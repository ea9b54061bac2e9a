import * as z from "zod";
import { Failure } from "../failure.ts";

/** A call to the `api` function. Each operation parses its own `arguments` and `context`. */
export const ApiRequest = z.object({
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

export type Operation = (request: ApiRequest) => Promise<ApiAnswer>;

/** Throws a `Failure` that names each wrong argument. */
export function parseArguments<Arguments>(schema: z.ZodType<Arguments>, request: ApiRequest): Arguments {
  const parsed = schema.safeParse(request.arguments);
  if (!parsed.success) throw new Failure("badRequest", `Correct the arguments:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

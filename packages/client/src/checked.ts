import * as z from "zod";
import { MediabusError } from "./error.ts";

/** Gives back `value` itself once it fits, so that the fields which a newer server adds reach the caller. */
export function checked<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const { error } = schema.safeParse(value);
  if (!error) return value as Value;
  const advice = "The server and this package may be of different releases. Update the older one.";
  throw new MediabusError("unreadable", `${what} is not as expected. ${advice}\n${z.prettifyError(error)}`);
}

import * as z from "zod";

/** The stack turned a call or a message down. AWS's own errors, such as a denied permission, pass through unchanged. */
export class MediabusError extends Error {
  override readonly name = "MediabusError";
  /** For programs: `notFound`, `badRequest`, `timeout` and so on. An open set. */
  readonly reason: string;

  constructor(reason: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}

/** Gives back `value` itself once it fits, so that the fields which a newer stack adds reach the caller. */
export function checked<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const { error } = schema.safeParse(value);
  if (!error) return value as Value;
  const advice = "If the stack is newer than this package, update the package.";
  throw new MediabusError("unreadable", `${what} is not as expected. ${advice}\n${z.prettifyError(error)}`);
}

import type { Context } from "aws-lambda";

/** When this invocation will be stopped, in milliseconds since the epoch. */
export function endOf(context: Pick<Context, "getRemainingTimeInMillis">): number {
  return Date.now() + context.getRemainingTimeInMillis();
}

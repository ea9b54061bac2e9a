import type { Context } from "aws-lambda";
import { setting } from "./settings.ts";

/** When this invocation will be stopped, in milliseconds since the epoch. */
export function endOf(context: Pick<Context, "getRemainingTimeInMillis">): number {
  return Date.now() + Math.min(context.getRemainingTimeInMillis(), setting("TIMEOUT_SECONDS") * 1000);
}

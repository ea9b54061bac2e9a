import * as z from "zod";

/** Of a reader whose place among the events outlives it. It must fit in the name of a queue and of a rule. */
export const SubscriberName = z
  .string()
  .regex(/^[\w-]{1,38}$/, "must be 1 to 38 letters, digits, hyphens and underscores.");

import { filters } from "@mediabus/core/api/filters";
import * as z from "zod";

/** A query holds only text, so the usual advice to leave out quotes would mislead. */
const number = z.coerce.number({ error: "must be a number." });

export const WaitQuery = z.strictObject({
  wait: number.min(0).default(0).describe("Seconds to wait for the end. A server may stop sooner."),
});

const { sessionKey, since, until } = filters;

/** It has no `tenant`, since the key decides that. */
export const ListQuery = z.strictObject({
  sessionKey,
  since,
  until,
  limit: number.int().min(1).max(100).default(20),
  cursor: z.string().max(200).optional().describe("From the page before."),
});

import { ManifestFields as Written } from "@mediabus/core/intake/manifest-fields";
import { plainWords, problemsOf } from "@mediabus/core/parsing/problems";
import * as z from "zod";
import { MediabusError } from "./error.ts";
import type { MessageFields } from "./message.ts";

export type SenderFields = Pick<MessageFields, "tenant" | "sessionKey" | "idempotencyKey" | "options">;

/** The stack reads a blank one as none, but from a program it is a value that went missing. */
const filled = z.unknown().refine((value) => value !== "", "must not be empty.");
const asSent = (key: unknown): unknown => (typeof key === "string" ? key.trim().toWellFormed() : key);

const SenderFields = z.object({
  tenant: filled.pipe(Written.shape.Tenant).nullish(),
  idempotencyKey: z.preprocess(asSent, filled.pipe(Written.shape.IdempotencyKey)).nullish(),
  sessionKey: z.preprocess(asSent, Written.shape.SessionKey).nullish(),
  options: Written.shape.Options.nullish(),
});

/** These fields as the stack will read them. What it would reject is refused here, before a byte is sent. */
export function readSenderFields(fields: SenderFields): SenderFields {
  const { data, error } = SenderFields.safeParse(fields, { error: plainWords });
  if (error) throw new MediabusError("badRequest", problemsOf(error).join(" "));
  return Object.fromEntries(Object.entries(data).map(([name, value]) => [name, value ?? undefined]));
}

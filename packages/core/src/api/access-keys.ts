import * as z from "zod";
import { Tenant } from "../tenant.ts";

export const KeyScope = z.enum(["send", "read", "erase", "webhooks"]);
export type KeyScope = z.infer<typeof KeyScope>;

export const KeyOrder = z.strictObject({
  tenant: Tenant,
  scopes: z.array(KeyScope).min(1).optional().describe("The default is all."),
  expires: z.iso.date("must be a day such as 2027-12-31.").optional().describe("The last UTC day on which it works."),
});

/** A key to the HTTP API, as it is listed. */
export const AccessKey = z.object({
  id: z.string(),
  tenant: z.string(),
  scopes: z.array(KeyScope).optional().describe("Unset for all."),
  createdAt: z.string(),
  expires: z.string().optional().describe("The last UTC day on which it works."),
  revokedAt: z.string().optional(),
});
export type AccessKey = z.infer<typeof AccessKey>;

export const NewAccessKey = AccessKey.extend({ key: z.string().describe("It is shown this once.") });
export type NewAccessKey = z.infer<typeof NewAccessKey>;

export const AccessKeyList = z.object({ keys: z.array(AccessKey).describe("Oldest first.") });
export type AccessKeyList = z.infer<typeof AccessKeyList>;

/** A key has 256 random bits, so a plain hash keeps it safe. */
export const KeyRow = AccessKey.extend({ formatVersion: z.literal(1), sha256: z.string() });
export type KeyRow = z.infer<typeof KeyRow>;

export interface KeyStore {
  /** Strongly consistent, so that a revoked key stops working at once. */
  get(id: string): Promise<KeyRow | undefined>;
  put(row: KeyRow): Promise<void>;
  list(): Promise<KeyRow[]>;
}

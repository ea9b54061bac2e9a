import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import * as z from "zod";
import { Failure } from "../failure.ts";
import { Tenant } from "../tenant.ts";
import { type Operation, parseArguments } from "./envelope.ts";

/** A key to the HTTP API, as it is listed. */
export const AccessKey = z.object({
  id: z.string(),
  tenant: z.string(),
  createdAt: z.string(),
  revokedAt: z.string().optional(),
});
export type AccessKey = z.infer<typeof AccessKey>;

export const NewAccessKey = AccessKey.extend({ key: z.string().describe("It is shown this once.") });
export type NewAccessKey = z.infer<typeof NewAccessKey>;

export const AccessKeyList = z.object({ keys: z.array(AccessKey).describe("Oldest first.") });
export type AccessKeyList = z.infer<typeof AccessKeyList>;

export const CreateKeyArguments = z.strictObject({ tenant: Tenant });
export const RevokeKeyArguments = z.strictObject({ id: z.string().min(1).max(200) });

/** A key has 256 random bits, so a plain hash keeps it safe. */
export const KeyRow = AccessKey.extend({ formatVersion: z.literal(1), sha256: z.string() });
export type KeyRow = z.infer<typeof KeyRow>;

export interface KeyStore {
  /** Strongly consistent, so that a revoked key stops working at once. */
  get(id: string): Promise<KeyRow | undefined>;
  put(row: KeyRow): Promise<void>;
  list(): Promise<KeyRow[]>;
}

export const keyPrefix = "mb_";
const keyPattern = /^mb_([\da-f]{16})_[\da-f]{64}$/;
const hashOf = (key: string): Buffer => createHash("sha256").update(key).digest();

/** Nothing for a key that is unknown or revoked. */
export async function tenantOfKey(key: string, keys: Pick<KeyStore, "get">): Promise<string | undefined> {
  const id = keyPattern.exec(key)?.[1];
  const row = id ? await keys.get(id) : undefined;
  return row && !row.revokedAt && timingSafeEqual(hashOf(key), Buffer.from(row.sha256, "hex")) ? row.tenant : undefined;
}

export function keyOperations(keys: KeyStore, now: () => number): Record<string, Operation> {
  const time = (): string => new Date(now()).toISOString();
  return {
    async create_key(request) {
      const { tenant } = parseArguments(CreateKeyArguments, request);
      const listed = { id: randomBytes(8).toString("hex"), tenant, createdAt: time() };
      const key = `${keyPrefix}${listed.id}_${randomBytes(32).toString("hex")}`;
      await keys.put({ formatVersion: 1, ...listed, sha256: hashOf(key).toString("hex") });
      return { text: `Key ${listed.id} was created.`, details: { ...listed, key } satisfies NewAccessKey };
    },
    async list_keys() {
      const rows = (await keys.list()).toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
      return { text: `Keys: ${rows.length}.`, details: AccessKeyList.parse({ keys: rows }) };
    },
    async revoke_key(request) {
      const { id } = parseArguments(RevokeKeyArguments, request);
      // Whoever has found a leaked key has the key at hand, and not its id.
      const row = await keys.get(keyPattern.exec(id)?.[1] ?? id);
      if (!row) throw new Failure("notFound", "There is no such key. List the keys to find its id.");
      const revoked = { ...row, revokedAt: row.revokedAt ?? time() };
      await keys.put(revoked);
      return { text: `Key ${row.id} is revoked.`, details: AccessKey.parse(revoked) };
    },
  };
}

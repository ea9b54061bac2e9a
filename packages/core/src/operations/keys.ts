import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { AccessKey, AccessKeyList, type KeyStore } from "../api/access-keys.ts";
import { Failure } from "../failure.ts";
import { confined, isOwn } from "./confine.ts";
import type { Operations } from "./table.ts";

const keyPattern = /^mb_([\da-f]{16})_[\da-f]{64}$/;
const hashOf = (key: string): Buffer => createHash("sha256").update(key).digest();

/** Also one that is cut short or in quotes. */
export const looksLikeKey = (text: string): boolean => /(?<![\w-])mb_/.test(text);

/** Nothing for a key that is unknown or revoked. */
export async function findKey(key: string, keys: Pick<KeyStore, "get">): Promise<AccessKey | undefined> {
  const id = keyPattern.exec(key)?.[1];
  const row = id ? await keys.get(id) : undefined;
  return row && !row.revokedAt && timingSafeEqual(hashOf(key), Buffer.from(row.sha256, "hex")) ? row : undefined;
}

export function hasExpired({ expires }: Pick<AccessKey, "expires">, now: number): boolean {
  return expires !== undefined && expires < new Date(now).toISOString().slice(0, expires.length);
}

export function keyOperations(
  keys: KeyStore,
  now: () => number,
): Operations<"create_key" | "list_keys" | "revoke_key"> {
  const time = (): string => new Date(now()).toISOString();
  return {
    async create_key(input, caller) {
      if (hasExpired(input, now())) throw new Failure("badRequest", "That day has passed. Give today or a later one.");
      const listed = { id: randomBytes(8).toString("hex"), ...confined(input, caller), createdAt: time() };
      const key = `mb_${listed.id}_${randomBytes(32).toString("hex")}`;
      await keys.put({ formatVersion: 1, ...listed, sha256: hashOf(key).toString("hex") });
      return { text: `Key ${listed.id} was created.`, details: { ...listed, key } };
    },
    async list_keys(_input, caller) {
      const rows = (await keys.list()).filter((row) => isOwn(row, caller));
      rows.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
      return { text: `Keys: ${rows.length}.`, details: AccessKeyList.parse({ keys: rows }) };
    },
    async revoke_key({ id }, caller) {
      // Whoever has found a leaked key has the key at hand, and not its id.
      const row = await keys.get(keyPattern.exec(id)?.[1] ?? id);
      if (!row || !isOwn(row, caller)) {
        throw new Failure("notFound", "There is no such key. List the keys to find its id.");
      }
      const revoked = { ...row, revokedAt: row.revokedAt ?? time() };
      await keys.put(revoked);
      return { text: `Key ${row.id} is revoked.`, details: AccessKey.parse(revoked) };
    },
  };
}

import { Failure } from "@mediabus/core/failure";
import type { UploadLinks } from "@mediabus/core/http/machine";
import { stableId } from "@mediabus/core/ids";
import { tenantKeyOf } from "@mediabus/core/tenant";
import type { Room } from "./room.ts";
import type { ServerTables } from "./server-tables.ts";

const maxOpenPerTenant = 10_000;
/** An upload that began before its link expired may take this long. */
const graceSeconds = 3600;

const folderOf = (tenant: string, state = ""): string => `${tenantKeyOf(tenant)}/${state}`;
/** A key ends in a file's name, which must not outlast its erasure. */
const idOf = (tenant: string, state: string, key: string): string => `${folderOf(tenant, state)}/${stableId(key)}`;

export function uploadLinksIn(
  { uploadLinks: links }: ServerTables,
  room: Room,
): UploadLinks & { withdrawAll(tenant: string): void } {
  const isFull = (tenant: string): boolean => links.countStartingWith(folderOf(tenant, "open")) >= maxOpenPerTenant;
  return {
    open(key, { tenant, bytes, seconds }) {
      const refusal = room.refusal(tenant, bytes);
      if (refusal) throw refusal;
      if (isFull(tenant)) links.expire(Date.now());
      if (isFull(tenant)) {
        throw new Failure("rateLimit", `A tenant may have ${maxOpenPerTenant} unused links. Let them expire sooner.`);
      }
      const ttl = Math.ceil(Date.now() / 1000) + seconds + graceSeconds;
      links.put({ formatVersion: 1, id: idOf(tenant, "open", key), ttl });
    },
    stateOf: (tenant, key) => (["used", "open"] as const).find((state) => links.get(idOf(tenant, state, key))),
    use(tenant, key) {
      const link = links.get(idOf(tenant, "open", key));
      if (!link) return;
      links.put({ ...link, id: idOf(tenant, "used", key) });
      links.delete(link.id);
    },
    withdrawAll: (tenant) => links.deleteStartingWith(folderOf(tenant)),
  };
}

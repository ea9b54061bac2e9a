import { setTimeout as sleep } from "node:timers/promises";
import type { Backend } from "@mediabus/core/http/backend";
import type { Queues } from "@mediabus/core/message/services";
import { tenantKeyOf } from "@mediabus/core/tenant";
import { inboxUri, onlyVersion } from "./buckets.ts";
import type { DataFolder } from "./data-folder.ts";
import type { Room } from "./room.ts";

const settlingMs = 5000;
const isMessage = (key: string): boolean => /^(messages|uploads)\//.test(key);

/** Nothing is put in the inbox that a crash could leave with no message to be erased by. */
export interface Arrivals {
  store: Backend["store"];
  /** Ingest has seen this object. */
  taken(key: string): void;
  /** Resolves once it has seen all that have come so far. */
  settled(): Promise<void>;
  /** Ingests what the last process had not, and deletes the pieces of messages that never came whole. */
  resume(): Promise<void>;
}

export function openArrivals(folder: DataFolder, room: Room, send: Queues["sendArrival"]): Arrivals {
  const { objects, serverTables } = folder;
  const { loose } = serverTables;
  const untaken = new Map<string, PromiseWithResolvers<void>>();
  function announce(key: string): Promise<void> {
    untaken.set(key, Promise.withResolvers());
    return send({ formatVersion: 1, key, versionId: onlyVersion });
  }
  return {
    async store(key, content, { tenant, metadata, isLoose, claims = [] }) {
      const [uri, owner] = [inboxUri(key), tenantKeyOf(tenant)];
      function alongside(): void {
        if (isLoose || isMessage(key)) loose.put({ formatVersion: 1, id: key });
        for (const piece of claims) loose.delete(piece);
      }
      if (/^(attachments|uploads)\//.test(key)) {
        await objects.putFile(uri, room.metered(tenant, content), { isFinal: true, owner, metadata, alongside });
      } else objects.putText(uri, Buffer.concat(await Array.fromAsync(content)).toString(), { owner, alongside });
      if (isMessage(key)) await announce(key);
      return { versionId: onlyVersion };
    },
    taken(key) {
      untaken.get(key)?.resolve();
      if (untaken.delete(key)) loose.delete(key);
    },
    async settled() {
      const all = Promise.all([...untaken.values()].map(({ promise }) => promise));
      await Promise.race([all, sleep(settlingMs, undefined, { ref: false })]);
    },
    async resume() {
      for (const { id: key } of loose.where("true")) await (isMessage(key) ? announce(key) : folder.inbox.erase(key));
    },
  };
}

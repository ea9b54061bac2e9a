import { EventEmitter } from "node:events";
import type { EventBus } from "@mediabus/core/events/envelope";
import { Failure } from "@mediabus/core/failure";
import type { EventFeed } from "@mediabus/core/http/machine";
import { tenantKeyOf } from "@mediabus/core/tenant";
import { eventJson, type KeptEvent, keepEvent } from "@mediabus/core/webhooks/kept-event";
import type { DataFolder } from "./data-folder.ts";

const eventsAtOnce = 8;
const maxPerTenant = { streams: 1024, bookmarks: 100 };

interface Followers {
  /** Runs in the transaction that logs the event. */
  onLogging(event: KeptEvent): void;
  onLogged(detailType: string, detail: string): void;
}

/** What a server has in place of a bus. An event's position is its time in milliseconds, which no two of a tenant share. */
export function openEventLog(folder: DataFolder, retentionDays: number, followers: Followers): EventBus & EventFeed {
  const { events, bookmarks } = folder.serverTables;
  const news = new EventEmitter().setMaxListeners(0);
  const tell = (tenant: string | undefined, id: string): void => {
    if (tenant && news.eventNames().length > 0) news.emit(tenantKeyOf(tenant), id);
  };
  folder.tables.messages.watch(({ tenant, messageId }) => tell(tenant, messageId));
  folder.tables.tasks.watch(({ tenant, taskId }) => tell(tenant, taskId));

  function lastOf(owner: string): number {
    const [last] = events.where("row->>'owner' = ? ORDER BY place DESC LIMIT 1", owner);
    return last ? Date.parse(last.createdAt) : 0;
  }
  const idOf = (tenant: string, name = ""): string => `${tenantKeyOf(tenant)}/${name}`;

  return {
    async publish(detailType, detail, key) {
      const kept = await keepEvent([detailType, detail, key], { ...folder, now: Date.now });
      if (!kept || events.get(kept.eventId)) return;
      const position = Math.max(Date.now(), lastOf(kept.owner) + 1);
      const ttl = Math.floor(position / 1000) + retentionDays * 86_400;
      folder.inTransaction(() => {
        events.put({ ...kept, createdAt: new Date(position).toISOString(), ttl });
        followers.onLogging(kept);
      });
      news.emit(kept.owner);
      followers.onLogged(detailType, detail);
    },
    lastPosition: (tenant) => lastOf(tenantKeyOf(tenant)),
    after(tenant, position) {
      const condition = `row->>'owner' = ? AND place > ? ORDER BY place LIMIT ${eventsAtOnce}`;
      const found = events.where(condition, tenantKeyOf(tenant), `${new Date(position).toISOString()}~`);
      if (found.length > 0) folder.sync();
      return Promise.all(
        found.map(async (event) => ({
          position: Date.parse(event.createdAt),
          json: await eventJson(event, folder.results),
        })),
      );
    },
    watch(tenant, listener) {
      const owner = tenantKeyOf(tenant);
      if (news.listenerCount(owner) >= maxPerTenant.streams) {
        throw new Failure("rateLimit", `A tenant may have ${maxPerTenant.streams} streams open. Close some.`);
      }
      news.on(owner, listener);
      return { [Symbol.dispose]: () => void news.off(owner, listener) };
    },
    bookmark(tenant, name, wanted) {
      const id = idOf(tenant, name);
      const known = bookmarks.get(id)?.position;
      if (known === undefined && bookmarks.countStartingWith(idOf(tenant)) >= maxPerTenant.bookmarks) {
        throw new Failure("badRequest", `A tenant may have ${maxPerTenant.bookmarks} subscriptions. Remove one first.`);
      }
      const last = lastOf(tenantKeyOf(tenant));
      const position = Math.max(known ?? 0, Math.min(wanted ?? known ?? last, last));
      if (position !== known) bookmarks.put({ formatVersion: 1, id, position });
      return position;
    },
    removeBookmark: (tenant, name) => bookmarks.delete(idOf(tenant, name)),
  };
}

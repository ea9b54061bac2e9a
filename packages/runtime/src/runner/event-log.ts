import { EventEmitter } from "node:events";
import type { EventBus } from "@mediabus/core/events/envelope";
import { Failure } from "@mediabus/core/failure";
import type { EventFeed } from "@mediabus/core/http/machine";
import { tenantKeyOf } from "@mediabus/core/tenant";
import { eventJson, type KeptEvent, keepEvent } from "@mediabus/core/webhooks/kept-event";
import type { DataFolder } from "./data-folder.ts";
import { subscriptionsIn } from "./subscriptions.ts";

const eventsAtOnce = 8;
const maxStreamsPerTenant = 1024;

interface Followers {
  /** Runs in the transaction that logs the event. */
  onLogging(event: KeptEvent): void;
  onLogged(detailType: string, detail: string): void;
}

/** What a server has in place of a bus. An event's position is its time in milliseconds, which no two of a tenant share. */
export function openEventLog(folder: DataFolder, retentionDays: number, followers: Followers): EventBus & EventFeed {
  const { events } = folder.serverTables;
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
  const lastPosition = (tenant: string): number => lastOf(tenantKeyOf(tenant));

  function keptAfter(tenant: string, position: number, most: number): KeptEvent[] {
    const condition = `row->>'owner' = ? AND place > ? ORDER BY place LIMIT ${most}`;
    return events.where(condition, tenantKeyOf(tenant), `${new Date(position).toISOString()}~`);
  }
  function positionAfter(tenant: string, position: number): number | undefined {
    const [next] = keptAfter(tenant, position, 1);
    return next && Date.parse(next.createdAt);
  }
  const after = (tenant: string, position: number, most = eventsAtOnce): ReturnType<EventFeed["after"]> => {
    const found = keptAfter(tenant, position, most);
    if (found.length > 0) folder.sync();
    return Promise.all(
      found.map(async (event) => ({
        position: Date.parse(event.createdAt),
        json: await eventJson(event, folder.results),
      })),
    );
  };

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
    lastPosition,
    after,
    watch(tenant, listener) {
      const owner = tenantKeyOf(tenant);
      if (news.listenerCount(owner) >= maxStreamsPerTenant) {
        throw new Failure("rateLimit", `A tenant may have ${maxStreamsPerTenant} streams open. Close some.`);
      }
      news.on(owner, listener);
      return { [Symbol.dispose]: () => void news.off(owner, listener) };
    },
    subscriptions: subscriptionsIn(folder.serverTables, { lastPosition, positionAfter, after }),
  };
}

import { Failure } from "@mediabus/core/failure";
import type { Subscriptions } from "@mediabus/core/http/machine";
import { tenantKeyOf } from "@mediabus/core/tenant";
import type { Bookmark, OpenEvent, ServerTables } from "./server-tables.ts";

const maxPerTenant = 100;
/** With so many that are given out and not done, newer events wait. */
const maxOpen = 1000;

interface Log {
  lastPosition(tenant: string): number;
  positionAfter(tenant: string, position: number): number | undefined;
  after(tenant: string, position: number, most: number): Promise<{ position: number; json?: string }[]>;
}

/** Queues over the event log. Each is how far it has given events out, and those of them that are not done. */
export function subscriptionsIn({ bookmarks }: ServerTables, log: Log): Subscriptions {
  const idOf = (tenant: string, name = ""): string => `${tenantKeyOf(tenant)}/${name}`;
  function find(tenant: string, name: string): Bookmark {
    const found = bookmarks.get(idOf(tenant, name));
    if (!found) throw new Failure("notFound", "There is no such subscription. Create it first.");
    return found;
  }

  function settle(tenant: string, name: string, position: number, hideSeconds?: number): void {
    const bookmark = find(tenant, name);
    const open = bookmark.open?.flatMap((event) => {
      if (event.position !== position) return event;
      return hideSeconds === undefined ? [] : { ...event, hiddenUntil: Date.now() + hideSeconds * 1000 };
    });
    bookmarks.put({ ...bookmark, open });
  }

  /** With no wait between its reading and its writing, so that no two callers get one event. */
  function lease(tenant: string, name: string, seconds: number): OpenEvent | undefined {
    const bookmark = find(tenant, name);
    const { open = [] } = bookmark;
    const due = open.find(({ hiddenUntil }) => hiddenUntil <= Date.now());
    const position =
      due?.position ?? (open.length < maxOpen ? log.positionAfter(tenant, bookmark.position) : undefined);
    if (position === undefined) return undefined;
    const leased = { position, count: (due?.count ?? 0) + 1, hiddenUntil: Date.now() + seconds * 1000 };
    const others = open.filter((event) => event !== due);
    bookmarks.put({ ...bookmark, position: Math.max(bookmark.position, position), open: [...others, leased] });
    return leased;
  }

  return {
    create(tenant, name) {
      const id = idOf(tenant, name);
      if (bookmarks.get(id)) return;
      if (bookmarks.countStartingWith(idOf(tenant)) >= maxPerTenant)
        throw new Failure("badRequest", `A tenant may have ${maxPerTenant} subscriptions. Remove one first.`);
      bookmarks.put({ formatVersion: 1, id, position: log.lastPosition(tenant) });
    },
    async take(tenant, name, leaseSeconds) {
      for (let next = lease(tenant, name, leaseSeconds); next; next = lease(tenant, name, leaseSeconds)) {
        const { position, count } = next;
        const [event] = await log.after(tenant, position - 1, 1);
        if (event?.position === position && event.json) return { position, count, json: event.json };
        // It has been erased, or has expired.
        settle(tenant, name, position);
      }
    },
    settle,
    remove: (tenant, name) => bookmarks.delete(idOf(tenant, name)),
  };
}

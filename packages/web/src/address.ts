import { useLayoutEffect, useState } from "preact/hooks";

/** What the page shows. It is kept in the URL's fragment, so a reload needs no route on the server. */
export type Address =
  | { view: "try" | "usage" | "music" | "webhooks" | "key" | "unknown" }
  | { view: "history"; sessionKey?: string }
  | { view: "message" | "task"; id: string };

export function hrefOf(address: Address): string {
  if ("id" in address) return `#/${address.view}s/${address.id}`;
  if (address.view === "history" && address.sessionKey) {
    return `#/history?${new URLSearchParams({ session: address.sessionKey })}`;
  }
  return address.view === "try" ? "#/" : `#/${address.view}`;
}

function addressOf(fragment: string): Address {
  const [, path = "", query] = /^#?\/?([^?]*)(.*)$/.exec(fragment) ?? [];
  const [, collection, id] = /^(messages|tasks)\/([\w-]+)$/.exec(path) ?? [];
  if (id) return { view: collection === "tasks" ? "task" : "message", id };
  if (path === "history") return { view: path, sessionKey: new URLSearchParams(query).get("session") || undefined };
  if (path === "usage" || path === "music" || path === "webhooks" || path === "key") return { view: path };
  return { view: path ? "unknown" : "try" };
}

/** Asking for the address that already shows counts as a visit too, which a browser would not tell. */
export function goTo(address: Address): void {
  if (location.hash === hrefOf(address)) dispatchEvent(new Event("hashchange"));
  else location.hash = hrefOf(address);
}

export function useAddress(): { address: Address; visits: number } {
  const [{ fragment, visits }, setState] = useState({ fragment: location.hash, visits: 0 });
  useLayoutEffect(() => {
    const gone = new AbortController();
    const follow = (): void => setState(({ visits }) => ({ fragment: location.hash, visits: visits + 1 }));
    const onClick = ({ target }: Event): void => {
      if (target instanceof Element && target.closest("a")?.href === location.href) follow();
    };
    addEventListener("hashchange", follow, gone);
    addEventListener("click", onClick, gone);
    return () => gone.abort();
  }, []);
  return { address: addressOf(fragment), visits };
}

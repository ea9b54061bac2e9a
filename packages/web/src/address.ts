import { useEffect, useState } from "preact/hooks";

/** What the page shows. It is kept in the URL's fragment, so a reload needs no route on the server. */
export type Address =
  | { view: "try" | "usage" | "music" | "unknown" }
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
  if (path === "usage" || path === "music") return { view: path };
  return { view: path ? "unknown" : "try" };
}

export function goTo(address: Address): void {
  location.hash = hrefOf(address);
}

export function useAddress(): Address {
  const [fragment, setFragment] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setFragment(location.hash);
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return addressOf(fragment);
}

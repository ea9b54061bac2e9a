import type { VNode } from "preact";
import { type Address, hrefOf } from "./address.ts";
import { currentKey, forgetKey } from "./api/key.ts";
import { Icon } from "./parts/icon.tsx";

const sections = [
  { view: "try", label: "Try", icon: "upload" },
  { view: "music", label: "Music", icon: "music" },
  { view: "history", label: "History", icon: "history" },
  { view: "usage", label: "Usage", icon: "usage" },
] as const;

/** `tenant` is unset until the server has let us in. */
export function Header({ address, tenant }: { address: Address; tenant?: string }): VNode {
  const current = "id" in address ? "history" : address.view;
  return (
    <header class="top">
      <a class="brand" href={hrefOf({ view: "try" })}>
        <img src="icon.svg" alt="" width={26} height={26} />
        mediabus
      </a>
      {tenant && (
        <nav aria-label="Sections">
          {sections.map(({ view, label, icon }) => (
            <a key={view} href={hrefOf({ view })} aria-current={view === current ? "page" : undefined}>
              <Icon name={icon} />
              {label}
            </a>
          ))}
        </nav>
      )}
      {tenant && currentKey() && (
        <div class="account">
          <span class="muted one-line">
            <span class="unseen">Tenant </span>
            {tenant}
          </span>
          <button type="button" class="button small" onClick={() => forgetKey()}>
            Forget key
          </button>
        </div>
      )}
    </header>
  );
}

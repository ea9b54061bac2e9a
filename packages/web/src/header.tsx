import type { ServiceFacts } from "@mediabus/core/http/shapes";
import type { VNode } from "preact";
import { type Address, hrefOf } from "./address.ts";
import { currentKey, forgetKey } from "./api/key.ts";
import { Icon } from "./parts/icon.tsx";

const sections = [
  { view: "try", label: "Try", icon: "upload" },
  { view: "music", label: "Music", icon: "music" },
  { view: "history", label: "History", icon: "history" },
  { view: "usage", label: "Usage", icon: "usage" },
  { view: "webhooks", label: "Webhooks", icon: "bell" },
] as const;

export const mayUse = ({ scopes }: ServiceFacts, scope: string): boolean => scopes?.includes(scope) ?? true;

/** `service` is unset until the server has let us in. */
export function Header({ address, service }: { address: Address; service?: ServiceFacts }): VNode {
  const current = "id" in address ? "history" : address.view;
  return (
    <header class="top">
      <a class="brand" href={hrefOf({ view: "try" })}>
        <img src="icon.svg" alt="" width={26} height={26} />
        mediabus
      </a>
      {service && (
        <nav aria-label="Sections">
          {sections
            .filter(({ view }) => view !== "webhooks" || mayUse(service, view))
            .map(({ view, label, icon }) => (
              <a key={view} href={hrefOf({ view })} aria-current={view === current ? "page" : undefined}>
                <Icon name={icon} />
                {label}
              </a>
            ))}
        </nav>
      )}
      {service && !currentKey() && (
        <div class="account">
          <a class="button small" href={hrefOf({ view: "key" })}>
            Use a key
          </a>
        </div>
      )}
      {service && currentKey() && (
        <div class="account">
          <span class="muted one-line">
            <span class="unseen">Tenant </span>
            {service.tenant}
          </span>
          <button type="button" class="button small" onClick={() => forgetKey()}>
            Forget key
          </button>
        </div>
      )}
    </header>
  );
}

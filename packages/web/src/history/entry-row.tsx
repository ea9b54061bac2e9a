import type { VNode } from "preact";
import { type Address, hrefOf } from "../address.ts";
import { statusesOf, titleOf } from "../message/status.ts";
import { taskStatusOf } from "../music/status.ts";
import { Badge, type Status } from "../parts/badge.tsx";
import { type IconName, Tile } from "../parts/icon.tsx";
import { SessionLink } from "../parts/session-link.tsx";
import type { Entry } from "./entries.ts";

interface Row {
  address: Address;
  icon: IconName;
  title: string;
  detail?: string;
  sessionKey?: string;
  statuses: Status[];
}

export function EntryRow({ entry }: { entry: Entry }): VNode {
  const { address, icon, title, detail, sessionKey, statuses } = rowOf(entry);
  return (
    <li class="entry">
      <Tile name={icon} />
      <div class="grow">
        <a class="one-line" href={hrefOf(address)}>
          <bdi>{title}</bdi>
        </a>
        {detail && (
          <p class="one-line muted small-print">
            <bdi>{detail}</bdi>
          </p>
        )}
      </div>
      <div class="row labels">
        <SessionLink sessionKey={sessionKey} />
        {statuses.map(({ tone, label }, index) => (
          <Badge key={index} tone={tone} label={label} />
        ))}
      </div>
      <time class="muted small-print figures" dateTime={entry.createdAt}>
        {new Date(entry.createdAt).toLocaleTimeString(undefined, { timeStyle: "short" })}
      </time>
    </li>
  );
}

function rowOf(entry: Entry): Row {
  if ("taskId" in entry) {
    const { taskId: id, prompt: title, model: detail, context } = entry;
    const statuses = [taskStatusOf(entry)];
    return { address: { view: "task", id }, icon: "music", title, detail, sessionKey: context.sessionKey, statuses };
  }
  const { messageId: id, caption, filenames, sessionKey } = entry;
  const statuses = statusesOf(entry);
  const [icon, detail] = [statuses[0]?.kind ?? "file", filenames.length > 0 ? caption : undefined] as const;
  return { address: { view: "message", id }, icon, title: titleOf(entry), detail, sessionKey, statuses };
}

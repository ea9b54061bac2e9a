import type { VNode } from "preact";
import { hrefOf } from "../address.ts";
import { middleCut } from "../format.ts";

export function SessionLink({ sessionKey }: { sessionKey?: string }): VNode | null {
  if (!sessionKey) return null;
  return (
    <a class="chip" title={sessionKey} href={hrefOf({ view: "history", sessionKey })}>
      <span class="unseen">Session </span>
      <bdi>{middleCut(sessionKey, 22)}</bdi>
    </a>
  );
}

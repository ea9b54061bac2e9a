import type { VNode } from "preact";
import { hrefOf } from "../address.ts";

export function SessionLink({ sessionKey }: { sessionKey?: string }): VNode | null {
  if (!sessionKey) return null;
  return (
    <a class="chip" href={hrefOf({ view: "history", sessionKey })}>
      <span class="unseen">Session </span>
      <bdi>{sessionKey}</bdi>
    </a>
  );
}

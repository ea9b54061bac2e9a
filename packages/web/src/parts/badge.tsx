import type { VNode } from "preact";
import { Icon, type IconName } from "./icon.tsx";

export type Tone = "ok" | "partial" | "skipped" | "failed" | "busy";

/** So that colour is never the only sign. */
export const toneIcons: Record<Tone, IconName> = {
  ok: "check",
  partial: "warning",
  skipped: "skip",
  failed: "close",
  busy: "busy",
};

export interface Status {
  tone: Tone;
  label: string;
}

export function Badge({ tone, label }: Status): VNode {
  return (
    <span class={`badge tone-${tone}`}>
      <Icon name={toneIcons[tone]} />
      {label}
    </span>
  );
}

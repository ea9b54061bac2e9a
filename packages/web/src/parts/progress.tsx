import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { clock } from "../format.ts";

/** With no `share`, it shows only that work goes on. */
export function ProgressBar({ label, share }: { label: string; share?: number }): VNode {
  const percent = share === undefined ? undefined : Math.round(share * 100);
  return (
    <div class="progress" role="progressbar" aria-label={label} aria-valuenow={percent}>
      <span style={percent === undefined ? {} : { width: `${percent}%` }} />
    </div>
  );
}

/** Counts from `since`, or else from when it first showed. */
export function Stopwatch({ since }: { since?: string }): VNode {
  const [shownAt] = useState(Date.now);
  const [now, setNow] = useState(shownAt);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  return <span class="figures">{clock((now - (since ? Date.parse(since) : shownAt)) / 1000)}</span>;
}

interface WorkingProps {
  title: string;
  detail: string;
  share?: number;
  since?: string;
}

export function Working({ title, detail, share, since }: WorkingProps): VNode {
  return (
    <section class="card padded stack">
      <div class="row spread">
        <h2>{title}</h2>
        <span class="muted">
          <Stopwatch since={since} />
        </span>
      </div>
      <ProgressBar label={title} share={share} />
      <p class="muted">{detail}</p>
    </section>
  );
}

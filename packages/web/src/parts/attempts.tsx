import type { Attempt } from "@mediabus/core/attempt";
import type { VNode } from "preact";
import { count, dollars, duration } from "../format.ts";
import { toneIcons } from "./badge.tsx";
import { Icon } from "./icon.tsx";
import { Sentence } from "./notice.tsx";

/** A long recording has an attempt for each part, which would bury the rest of the view. */
const maxUnfolded = 8;

/** `told` is a message that the view already shows. */
export function Attempts({ attempts, told }: { attempts: Attempt[]; told?: string }): VNode | null {
  if (attempts.length === 0) return null;
  const costUsd = attempts.reduce((sum, attempt) => sum + (attempt.costUsd ?? 0), 0);
  const failures = attempts.filter(({ outcome }) => outcome === "failed").length;
  const totals = [
    count(attempts.length, "attempt"),
    failures > 0 && `${failures} failed`,
    costUsd > 0 && dollars(costUsd),
  ];
  return (
    <details class="attempts" open={attempts.length <= maxUnfolded}>
      <summary>{totals.filter(Boolean).join(" · ")}</summary>
      <ol>
        {attempts.map((attempt, index) => (
          <AttemptRow
            key={index}
            {...attempt}
            message={attempt.message && told?.includes(attempt.message) ? undefined : attempt.message}
          />
        ))}
      </ol>
    </details>
  );
}

function AttemptRow(attempt: Attempt): VNode {
  const { model, outcome, reason, message, durationMs, costUsd, cached, route, part } = attempt;
  const remarks = [reason ? `${outcome} (${reason})` : outcome, route, part && `part ${part}`, cached && "reused"];
  // Only an answer is charged for, so nothing else tells whether its model has a price.
  const unpriced = outcome === "ok" && !cached ? "no price" : "";
  return (
    <li>
      <span class={`dot tone-${outcome}`}>
        <Icon name={toneIcons[outcome]} />
      </span>
      <div>
        <strong>{model}</strong> <span class="muted">{remarks.filter(Boolean).join(" · ")}</span>
        {message && <Sentence text={message} />}
      </div>
      <span class="figures muted">{duration(durationMs)}</span>
      <span class="figures muted">{costUsd === undefined ? unpriced : dollars(costUsd)}</span>
    </li>
  );
}

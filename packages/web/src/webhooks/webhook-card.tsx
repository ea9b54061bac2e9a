import type { Delivery, Webhook } from "@mediabus/core/api/webhooks";
import type { VNode } from "preact";
import { duration, moment } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { EraseButton } from "../parts/erase-button.tsx";
import { Tile } from "../parts/icon.tsx";

const tones = { delivered: "ok", retrying: "partial", failed: "failed" } as const;

export function WebhookCard({ webhook, remove }: { webhook: Webhook; remove(): Promise<void> }): VNode {
  const { url, types, createdAt, deliveries } = webhook;
  return (
    <article class="card attachment" aria-label={url}>
      <header>
        <Tile name="bell" />
        <div class="grow">
          <h2 class="one-line" title={url}>
            {url}
          </h2>
          <p class="muted small-print">
            {types?.join(", ") ?? "Every event"} · since {moment(createdAt)}
          </p>
        </div>
        <EraseButton
          label="Remove"
          question="Remove this webhook?"
          consequence="What it has not yet been sent is dropped."
          erase={remove}
        />
      </header>
      <details class="contents" open>
        <summary>{deliveries.length > 0 ? "Last deliveries" : "No deliveries yet"}</summary>
        <ul>
          {deliveries.map((delivery) => (
            <DeliveryRow key={`${delivery.eventId} ${delivery.attempt}`} {...delivery} />
          ))}
        </ul>
      </details>
    </article>
  );
}

function DeliveryRow({ type, at, attempt, outcome, status, reason, durationMs }: Delivery): VNode {
  const facts = [moment(at), status ? `HTTP ${status}` : reason, attempt > 1 && `try ${attempt}`, duration(durationMs)];
  return (
    <li>
      <span>
        {type} <span class="muted">{facts.filter(Boolean).join(" · ")}</span>
      </span>
      <Badge tone={tones[outcome]} label={outcome} />
    </li>
  );
}

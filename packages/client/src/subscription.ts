import { DetailType } from "@mediabus/core/events/catalog";
import { SubscriberName } from "@mediabus/core/events/subscriber-name";
import { plainWords, problemsOf } from "@mediabus/core/parsing/problems";
import * as z from "zod";
import { MediabusError } from "./error.ts";
import type { MediabusEvent } from "./parse-event.ts";

/**
 * The `eventId`s that have been handled. A `Set` fits, and so does a table.
 * @public
 */
export interface HandledEvents {
  has(eventId: string): boolean | Promise<boolean>;
  add(eventId: string): unknown;
}

export interface SubscribeOptions<Type extends MediabusEvent["type"] = MediabusEvent["type"]> {
  /** Names the queue, which outlives the program. Each name gets every event. Loops with one name share them. */
  name: string;
  /** The default is every type, newer ones too. */
  types?: readonly (Type & DetailType)[];
  /** Ends the loop once its body has finished. */
  signal?: AbortSignal;
  /** How soon an event comes again if the process dies while it handles it. The default is 60. */
  leaseSeconds?: number;
  /** The default is the last 10,000 that this subscription handled, in memory. */
  handled?: HandledEvents;
}

/** An event is acknowledged when the loop asks for the next, so one that the loop is left on comes again. */
export interface Subscription<Event = MediabusEvent> extends AsyncIterable<Event> {
  /** Makes the queue, which keeps the events from then on. A loop does this itself as it starts. */
  create(): Promise<void>;
  /** Ends the loop once its body has finished. Unlike `break`, it lets that event be acknowledged. */
  stop(): void;
  /** Stops, and deletes the queue with the events in it. */
  remove(): Promise<void>;
}

const Settings = z.object({
  name: SubscriberName,
  types: z.array(DetailType).min(1).optional(),
  leaseSeconds: z.int().min(1).max(3600).default(60),
});

export function settingsOf(options: SubscribeOptions): { name: string; types?: DetailType[]; leaseSeconds: number } {
  const { data, error } = Settings.safeParse(options ?? {}, { error: plainWords });
  if (error) throw new MediabusError("badRequest", `In subscribe(), ${problemsOf(error).join(" ")}`);
  return data;
}

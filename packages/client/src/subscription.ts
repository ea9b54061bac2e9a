import { type DetailType, eventCatalog } from "@mediabus/core/events/catalog";
import { subscriberPrefixOf } from "@mediabus/core/ids";
import { plainWords, problemsOf } from "@mediabus/core/parsing/problems";
import * as z from "zod";
import type { AwsSettings } from "./coordinates.ts";
import { MediabusError } from "./error.ts";
import { eventsIn, recentIds } from "./event-loop.ts";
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
  /** Names the queue, which outlives the program. Each name gets every event, and loops with one name share them. */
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

/** The most that SQS allows. */
const retentionSeconds = 14 * 86_400;
const description = "Made by mediabus's subscribe(). It feeds the queue of the same name.";

const Settings = z.object({
  name: z.string().regex(/^[\w-]{1,38}$/, "must be 1 to 38 letters, digits, hyphens and underscores."),
  types: z
    .array(z.enum(Object.keys(eventCatalog)))
    .min(1)
    .optional(),
  leaseSeconds: z.int().min(1).max(3600).default(60),
});

export function subscribe<Type extends MediabusEvent["type"]>(
  settings: AwsSettings,
  busName: string | undefined,
  options: SubscribeOptions<Type>,
): Subscription<Extract<MediabusEvent, { type: Type }>> {
  if (!busName) throw new MediabusError("badRequest", "To subscribe, give connect() a stage, or busName too.");
  const { data, error } = Settings.safeParse(options ?? {}, { error: plainWords });
  if (error) throw new MediabusError("badRequest", `In subscribe(), ${problemsOf(error).join(" ")}`);
  const { types, leaseSeconds } = data;
  const plan = { name: subscriberPrefixOf(busName) + data.name, busName, description, retentionSeconds, types };
  // Only a program that subscribes loads the SDKs of SQS and EventBridge.
  const loading = import("./bus-queue.ts").then(({ busQueue }) => busQueue(settings, plan));
  const stopping = new AbortController();
  const signal = options.signal ? AbortSignal.any([stopping.signal, options.signal]) : stopping.signal;
  const loop = { types, leaseSeconds, signal, handled: options.handled ?? recentIds(), inHand: new Set<string>() };

  let creating: Promise<void> | undefined;
  function create(): Promise<void> {
    creating ??= loading
      .then((queue) => queue.create())
      .catch((error) => {
        creating = undefined;
        throw error;
      });
    return creating;
  }

  return {
    create,
    stop: () => stopping.abort(),
    async remove() {
      stopping.abort();
      await creating?.catch(() => {});
      creating = undefined;
      await (await loading).remove();
    },
    async *[Symbol.asyncIterator]() {
      if (signal.aborted) return;
      await create();
      yield* eventsIn(await loading, loop) as AsyncGenerator<Extract<MediabusEvent, { type: Type }>>;
    },
  };
}

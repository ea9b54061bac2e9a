import { eventCatalog } from "@mediabus/core/events/catalog";
import { subscriberPrefixOf } from "@mediabus/core/ids";
import { plainWords, problemsOf } from "@mediabus/core/parsing/problems";
import * as z from "zod";
import { MediabusError } from "../error.ts";
import type { SubscribeOptions, Subscription } from "../subscription.ts";
import type { AwsSettings } from "./coordinates.ts";
import { eventsIn, recentIds } from "./event-loop.ts";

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

export function subscribe(settings: AwsSettings, busName: string | undefined, options: SubscribeOptions): Subscription {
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
      yield* eventsIn(await loading, loop);
    },
  };
}

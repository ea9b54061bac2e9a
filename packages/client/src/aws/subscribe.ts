import { subscriberPrefixOf } from "@mediabus/core/ids";
import { MediabusError } from "../error.ts";
import { type SubscribeOptions, type Subscription, settingsOf } from "../subscription.ts";
import type { AwsSettings } from "./coordinates.ts";
import { eventsIn, recentIds } from "./event-loop.ts";

/** The most that SQS allows. */
const retentionSeconds = 14 * 86_400;
const description = "Made by mediabus's subscribe(). It feeds the queue of the same name.";

export function subscribe(settings: AwsSettings, busName: string | undefined, options: SubscribeOptions): Subscription {
  if (!busName) throw new MediabusError("badRequest", "To subscribe, give connect() a stage, or busName too.");
  const { name, types, leaseSeconds } = settingsOf(options);
  const plan = { name: subscriberPrefixOf(busName) + name, busName, description, retentionSeconds, types };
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

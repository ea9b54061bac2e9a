import { eventsIn, recentIds } from "./event-loop.ts";
import type { EventQueue } from "./event-queue.ts";
import { type SubscribeOptions, type Subscription, settingsOf } from "./subscription.ts";

type OpenQueue = (settings: ReturnType<typeof settingsOf>) => EventQueue | Promise<EventQueue>;

export function subscribeTo(open: OpenQueue, options: SubscribeOptions, ended?: AbortSignal): Subscription {
  const settings = settingsOf(options);
  const loading = Promise.resolve(open(settings));
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopping.signal, options.signal, ended].filter((one) => one !== undefined));
  const loop = { ...settings, signal, handled: options.handled ?? recentIds(), inHand: new Set<string>() };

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

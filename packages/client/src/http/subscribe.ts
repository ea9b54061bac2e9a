import { Bookmark } from "@mediabus/core/http/shapes";
import * as z from "zod";
import { parseEvent } from "../parse-event.ts";
import { type SubscribeOptions, type Subscription, settingsOf } from "../subscription.ts";
import type { Ask } from "./api.ts";
import { type OpenStream, streamedEvents } from "./event-stream.ts";

/** The name is a bookmark on the server, which moves when the loop asks for the next event. */
export function subscribe(ask: Ask, open: OpenStream, options: SubscribeOptions, ended?: AbortSignal): Subscription {
  const { name, types } = settingsOf(options);
  const path = `/v1/events/bookmarks/${name}`;
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopping.signal, options.signal, ended].filter((one) => one !== undefined));
  const bookmark = async (lastEventId?: string): Promise<string> =>
    (await ask({ path, body: JSON.stringify({ lastEventId }) }, Bookmark)).lastEventId;
  let isRemoved = false;
  return {
    create: async () => void (await bookmark()),
    stop: () => stopping.abort(),
    async remove() {
      isRemoved = true;
      stopping.abort();
      await ask({ path, method: "DELETE" }, z.unknown());
    },
    async *[Symbol.asyncIterator]() {
      if (signal.aborted) return;
      for await (const { id, json } of streamedEvents(open, await bookmark(), signal)) {
        const event = parseEvent(json);
        const { eventId } = event.detail;
        if (types?.every((type) => type !== event.type) || (await options.handled?.has(eventId))) continue;
        yield event;
        await options.handled?.add(eventId);
        // Should this fail, the next one makes up for it.
        if (!isRemoved) await bookmark(id).catch(() => {});
      }
    },
  };
}

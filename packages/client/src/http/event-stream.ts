import { setTimeout as sleep } from "node:timers/promises";
import { isPassing } from "@mediabus/core/failure";
import { createParser } from "eventsource-parser";
import { MediabusError } from "../error.ts";

/** The server says something every 15 s, so a longer silence is a connection that has died unnoticed. */
const maxSilenceMs = 45_000;
const longestPauseMs = 5000;

export interface StreamedEvent {
  id: string;
  json: string;
}

/** Opens `GET /v1/events`. */
export type OpenStream = (lastEventId: string | undefined, signal: AbortSignal) => Promise<Response>;

/**
 * The events after this one or, with none, from now on, until `signal` aborts. It waits out a server that is away, and
 * misses nothing. `onOpen` is called each time that it has its place in the stream.
 */
export async function* streamedEvents(
  open: OpenStream,
  lastEventId: string | undefined,
  signal: AbortSignal,
  onOpen?: () => void,
): AsyncGenerator<StreamedEvent> {
  for (let failures = 0; !signal.aborted; failures++) {
    const connection = new AbortController();
    let silence: NodeJS.Timeout | undefined;
    const listen = (): NodeJS.Timeout => setTimeout(() => connection.abort(), maxSilenceMs);
    try {
      silence = listen();
      const response = await open(lastEventId, AbortSignal.any([signal, connection.signal]));
      lastEventId ??= response.headers.get("mediabus-last-event-id") ?? undefined;
      onOpen?.();
      const ready: StreamedEvent[] = [];
      const parser = createParser({ onEvent: ({ id, data }) => id && ready.push({ id, json: data }) });
      for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
        clearTimeout(silence);
        failures = 0;
        parser.feed(text);
        for (const event of ready.splice(0)) {
          if (signal.aborted) return;
          yield event;
          lastEventId = event.id;
        }
        silence = listen();
      }
    } catch (error) {
      if (error instanceof MediabusError && !isPassing(error)) throw error;
    } finally {
      clearTimeout(silence);
      connection.abort();
    }
    await sleep(Math.min(100 * 2 ** failures, longestPauseMs), undefined, { signal }).catch(() => {});
  }
}

import type { Machine } from "@mediabus/core/http/machine";
import type { Exchange } from "./route.ts";

/** Proxies close a connection that is silent for long. A key that has been revoked is noticed by then too. */
const heartbeatMs = 15_000;
/** Changes are only hints, so a reader that does not keep up loses some. */
const maxChangesHeld = 1000;

/** Server-sent events from after `position` on. They are read from the log only as fast as the caller takes them. */
export function eventStream(
  { tenant, isStillLetIn }: Exchange,
  { events, stopping }: Machine,
  position: number,
  withChanges: boolean,
): ReadableStream<Uint8Array> {
  const changedIds = new Set<string>();
  let woken = Promise.withResolvers<void>();
  let isBeatDue = false;
  const wake = (): void => woken.resolve();
  const held = new DisposableStack();
  held.use(
    events.watch(tenant, (id) => {
      if (id && withChanges && changedIds.size < maxChangesHeld) changedIds.add(id);
      if (!id || withChanges) wake();
    }),
  );
  held.use(
    setInterval(() => {
      isBeatDue = true;
      wake();
    }, heartbeatMs),
  );
  stopping.addEventListener("abort", wake);
  held.defer(() => stopping.removeEventListener("abort", wake));

  /** Nothing once the stream is to end. */
  async function nextText(): Promise<string | undefined> {
    while (!held.disposed && !stopping.aborted && (await isStillLetIn())) {
      woken = Promise.withResolvers();
      const found = await events.after(tenant, position);
      position = found.at(-1)?.position ?? position;
      const text = [
        ...found.map(({ position, json }) => (json ? `id: ${position}\ndata: ${json}\n\n` : "")),
        ...[...changedIds].map((id) => `event: change\ndata: ${JSON.stringify({ id })}\n\n`),
        isBeatDue ? ":\n\n" : "",
      ].join("");
      changedIds.clear();
      isBeatDue = false;
      if (text) return text;
      if (found.length === 0) await woken.promise;
    }
  }

  return new ReadableStream(
    {
      // An id with no data is no event, but a reader that loses its connection resumes from it.
      start: (stream) => stream.enqueue(Buffer.from(`retry: 1000\nid: ${position}\n\n`)),
      async pull(stream) {
        const text = await nextText().catch(() => undefined);
        if (held.disposed) return;
        if (text) return stream.enqueue(Buffer.from(text));
        held.dispose();
        stream.close();
      },
      cancel() {
        held.dispose();
        wake();
      },
    },
    { highWaterMark: 0 },
  );
}

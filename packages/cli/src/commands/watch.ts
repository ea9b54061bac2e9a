import { streamedEvents } from "@mediabus/client/http/event-stream";
import { streamAt } from "@mediabus/client/http/transport";
import { connect, parseEvent } from "@mediabus/client/index";
import { trapInterrupts } from "../interrupt.ts";
import type { Invocation } from "../invocation.ts";
import { findAwsStack, type StackFlags } from "../stack/find.ts";
import { openWatchQueue } from "../stack/watch-queue.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { eventView } from "../views/event.ts";

export async function watch(flags: StackFlags & { count?: number }, { terminal }: Invocation): Promise<void> {
  let left = flags.count ?? Infinity;
  for await (const event of flags.url ? fromServer(flags.url, terminal) : fromBus(flags, terminal)) {
    terminal.print(event, eventView(parseEvent(event)));
    if (--left === 0) break;
  }
}

async function* fromServer(url: string, terminal: Terminal): AsyncGenerator<unknown> {
  // It would wait for ever for a server that is not there.
  await connect({ url });
  const onOpen = (): void => terminal.note(`Watching ${url}. Ctrl-C stops.`);
  const events = streamedEvents(streamAt({ url }), undefined, trapInterrupts(), onOpen);
  for await (const { json } of events) yield JSON.parse(json);
}

async function* fromBus(flags: StackFlags, terminal: Terminal): AsyncGenerator<unknown> {
  const stack = await findAwsStack(flags);
  const { busName, region = stack.region } = (await connect(stack)).coordinates ?? {};
  const interrupted = trapInterrupts();
  await using queue = await openWatchQueue({ ...stack, region }, busName);
  terminal.note(`Watching the bus ${busName}. Ctrl-C stops.`);
  if (flags.stage) terminal.note("AWS can take a minute to send the first events to a new rule.");

  while (!interrupted.aborted) {
    const event = await queue.receive(interrupted).catch((error) => {
      if (!interrupted.aborted) throw error;
    });
    if (event) yield event;
  }
}

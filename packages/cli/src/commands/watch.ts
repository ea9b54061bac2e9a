import { connect, parseEvent } from "@mediabus/client/index";
import { trapInterrupts } from "../interrupt.ts";
import type { Invocation } from "../invocation.ts";
import { findStack, type StackFlags } from "../stack/find.ts";
import { openWatchQueue } from "../stack/watch-queue.ts";
import { eventView } from "../views/event.ts";

export async function watch(flags: StackFlags & { count?: number }, { terminal }: Invocation): Promise<void> {
  const stack = await findStack(flags);
  const { busName, region = stack.region } = (await connect(stack)).coordinates;
  const interrupted = trapInterrupts();
  await using queue = await openWatchQueue({ ...stack, region }, busName);
  terminal.note(`Watching the bus ${busName}. Ctrl-C stops.`);
  if (flags.stage) terminal.note("AWS can take a minute to send the first events to a new rule.");

  for (let left = flags.count ?? Number.POSITIVE_INFINITY; left > 0 && !interrupted.aborted; ) {
    const event = await queue.receive(interrupted).catch((error) => {
      if (!interrupted.aborted) throw error;
    });
    if (!event) continue;
    terminal.print(event, eventView(parseEvent(event)));
    left--;
  }
}

import { connect, parseEvent } from "@mediabus/client/index";
import { trapInterrupts } from "../interrupt.ts";
import type { Invocation } from "../invocation.ts";
import { findStack, type StackFlags } from "../stack/find.ts";
import { subscribe } from "../stack/subscription.ts";
import { eventView } from "../views/event.ts";

export async function watch(flags: StackFlags & { count?: number }, { terminal }: Invocation): Promise<void> {
  const stack = await findStack(flags);
  const { busName, region = stack.region } = (await connect(stack)).coordinates;
  const interrupted = trapInterrupts();
  await using subscription = await subscribe({ ...stack, region }, busName);
  terminal.note(`Watching the bus ${busName}. Ctrl-C stops.`);
  if (flags.stage) terminal.note("AWS can take a minute to send the first events to a new rule.");

  for (let left = flags.count ?? Number.POSITIVE_INFINITY; left > 0 && !interrupted.aborted; ) {
    const events = await subscription.receive(interrupted).catch((error) => {
      if (interrupted.aborted) return [];
      throw error;
    });
    for (const event of events.slice(0, left)) terminal.print(event, eventView(parseEvent(event)));
    left -= events.length;
  }
}

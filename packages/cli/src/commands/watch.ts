import { connect, parseEvent } from "@mediabus/client/index";
import { Failure } from "@mediabus/core/failure";
import { trapInterrupts } from "../interrupt.ts";
import type { Invocation } from "../invocation.ts";
import { findAwsStack, type StackFlags } from "../stack/find.ts";
import { openWatchQueue } from "../stack/watch-queue.ts";
import { eventView } from "../views/event.ts";

export async function watch(flags: StackFlags & { count?: number }, { terminal }: Invocation): Promise<void> {
  if (flags.url) throw new Failure("unsupported", "watch needs AWS, since only a stack has a bus. Give a --stage.");
  const stack = await findAwsStack(flags);
  const { busName, region = stack.region } = (await connect(stack)).coordinates ?? {};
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

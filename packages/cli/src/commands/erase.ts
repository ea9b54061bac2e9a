import type { EraseTarget } from "@mediabus/client/index";
import { Failure } from "@mediabus/core/failure";
import type { Invocation } from "../invocation.ts";
import { connectStack, type StackFlags } from "../stack/find.ts";
import { fields } from "../terminal/view.ts";

type Flags = StackFlags & { message?: string; task?: string; session?: string; tenant?: string };

export async function erase(flags: Flags, { terminal }: Invocation): Promise<void> {
  const target = targetOf(flags);
  const mediabus = await connectStack(flags);
  terminal.note("Erasing. If this is interrupted, run it again.");
  const erased = await mediabus.erase(target);
  const { messages, tasks, objects, rows } = erased.counts;
  const counts = fields({ Messages: `${messages}`, Tasks: `${tasks}`, Objects: `${objects}`, Rows: `${rows}` });
  terminal.print(erased, [messages + tasks + objects + rows > 0 ? "Erased" : "There was nothing to erase.", ...counts]);
}

function targetOf({ message, task, session, tenant }: Flags): EraseTarget {
  if (message) return { messageId: message, tenant };
  if (task) return { taskId: task, tenant };
  if (session) return { sessionKey: session, tenant };
  if (tenant) return { tenant };
  throw new Failure("badRequest", "Say what to erase, with --message, --task, --session or --tenant.");
}

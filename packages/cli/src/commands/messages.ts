import type { MessageOutcome } from "@mediabus/core/api/message-operations";
import { InputRejected, MediaUnderstood } from "@mediabus/core/events/message-events";
import type { Invocation } from "../invocation.ts";
import { commandFor, connectStack, type StackFlags } from "../stack/find.ts";
import { filterOf, type ListFlags } from "../stack/list-filter.ts";
import { because } from "../views/attachment.ts";
import { messageListView, messageView } from "../views/messages.ts";
import { resultView } from "../views/result.ts";
import { printResult } from "./send.ts";

export async function listMessages(
  flags: ListFlags & { outcome?: MessageOutcome },
  { terminal }: Invocation,
): Promise<void> {
  const { messages } = await connectStack(flags);
  const filter = { ...filterOf(flags), outcome: flags.outcome };
  let page = await messages.list(filter);
  while (page.messages.length === 0 && page.cursor) page = await messages.list({ ...filter, cursor: page.cursor });
  terminal.print(page, messageListView(page, commandFor(flags, "send FILE")));
}

export async function showMessage(messageId: string, flags: StackFlags, { terminal }: Invocation): Promise<void> {
  const mediabus = await connectStack(flags);
  const message = await mediabus.messages.get(messageId);
  if (!message.resultUri) return terminal.print(message, messageView(message));
  const result: unknown = JSON.parse(new TextDecoder().decode(await mediabus.read(message.resultUri)));
  const view =
    message.state === "rejected" ? [because(InputRejected.parse(result))] : resultView(MediaUnderstood.parse(result));
  terminal.print({ ...message, result }, [...messageView(message), "", ...view]);
}

export async function retryMessage(
  messageId: string,
  flags: StackFlags & { wait?: true },
  { terminal }: Invocation,
): Promise<void> {
  const mediabus = await connectStack(flags);
  const message = await mediabus.messages.retry(messageId);
  if (flags.wait) return printResult(mediabus, messageId, terminal);
  const next = commandFor(flags, `messages show ${messageId}`);
  terminal.print(message, [`Started run ${message.run} of message ${messageId}`, `For its result: ${next}`]);
}

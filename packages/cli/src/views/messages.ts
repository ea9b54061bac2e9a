import type { MessageList, MessageSummary } from "@mediabus/core/api/message-operations";
import { dim, fields, outcome, table, type View } from "../terminal/view.ts";
import { formatTime } from "./units.ts";

export function messageListView({ messages, cursor }: MessageList, sendCommand: string): View {
  if (messages.length === 0 && !cursor) return [`No such messages. Send one with: ${sendCommand}`];
  const rows = messages.map(({ messageId, createdAt, state, statusLine, input }) => [
    messageId,
    formatTime(createdAt),
    outcome(state),
    statusLine ?? input.key,
  ]);
  return [...table([["MESSAGE", "RECEIVED", "STATE", "STATUS"].map(dim), ...rows]), ...nextPage(cursor)];
}

export function messageView(message: MessageSummary): View {
  return fields({
    Message: message.messageId,
    State: outcome(message.state),
    Run: String(message.run),
    Jobs: `${message.progress.done} of ${message.progress.total} done`,
    Received: formatTime(message.createdAt),
    Tenant: message.tenant,
    Session: message.sessionKey,
    Input: message.input.uri,
    Result: message.resultUri,
  });
}

export function nextPage(cursor: string | undefined): View {
  return cursor ? ["", dim(`For older ones, add: --cursor ${cursor}`)] : [];
}

import {
  type ListMessagesArguments,
  MessageList,
  MessagePlan,
  MessageSummary,
  type PlanMessageArguments,
} from "@mediabus/core/api/message-operations";
import type * as z from "zod";
import type { Call } from "./api.ts";

export interface Messages {
  /** Newest first. Pass a page's `cursor` back for the next. */
  list(filter?: z.input<typeof ListMessagesArguments>): Promise<MessageList>;
  get(messageId: string): Promise<MessageSummary>;
  /** Starts the next run of a message that has ended. Of an incomplete result, only what is missing is read again. */
  retry(messageId: string): Promise<MessageSummary>;
  /** What the stack would do with such a message, and why. Nothing is sent or spent. */
  plan(message: PlanMessageArguments): Promise<MessagePlan>;
}

export function messageCalls(call: Call): Messages {
  const about = async (operation: string, messageId: string): Promise<MessageSummary> =>
    (await call(MessageSummary, { operation, arguments: { messageId } })).details;
  return {
    list: async (filter) => (await call(MessageList, { operation: "list_messages", arguments: filter })).details,
    get: (messageId) => about("get_message", messageId),
    retry: (messageId) => about("retry_message", messageId),
    plan: async (message) => (await call(MessagePlan, { operation: "plan_message", arguments: message })).details,
  };
}

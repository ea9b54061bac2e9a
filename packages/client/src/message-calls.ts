import type { MessageList, MessagePlan, MessageSummary } from "@mediabus/core/api/message-operations";
import type { InputOf } from "@mediabus/core/operations/table";
import type { Operate } from "./operate.ts";

export interface Messages {
  /** Newest first. Pass a page's `cursor` back for the next. */
  list(filter?: InputOf<"list_messages">): Promise<MessageList>;
  get(messageId: string): Promise<MessageSummary>;
  /** Starts the next run of a message that has ended. Of an incomplete result, only what is missing is read again. */
  retry(messageId: string): Promise<MessageSummary>;
  /** What would be done with such a message, and why. Nothing is sent or spent. */
  plan(message: InputOf<"plan_message">): Promise<MessagePlan>;
}

export function messageCalls(operate: Operate): Messages {
  return {
    list: async (filter) => (await operate("list_messages", filter)).details,
    get: async (messageId) => (await operate("get_message", { messageId })).details,
    retry: async (messageId) => (await operate("retry_message", { messageId })).details,
    plan: async (message) => (await operate("plan_message", message)).details,
  };
}

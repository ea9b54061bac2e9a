import type { Config } from "./config.ts";
import type { Kind } from "./kind.ts";

export type Match = Config["media"][Kind]["scope"]["rules"][number]["match"];

interface Chat {
  sessionKey?: string;
  channel?: string;
  chatType?: string;
}

/** Whether a scope rule is about this chat. */
export function matches({ channel, chatType, keyPrefix, rawKeyPrefix }: Match, chat: Chat): boolean {
  return (
    (!channel || fold(channel) === fold(chat.channel)) &&
    (!chatType || chatTypeOf(chatType) === chatTypeOf(chat.chatType)) &&
    [keyPrefix, rawKeyPrefix].every((prefix) => fold(chat.sessionKey).startsWith(fold(prefix)))
  );
}

function fold(text = ""): string {
  return text.trim().toLowerCase();
}

function chatTypeOf(text: string | undefined): string {
  return fold(text) === "dm" ? "direct" : fold(text);
}

import type { Capability } from "../capability.ts";
import type { Config } from "../config/config.ts";
import type { Context } from "../events/envelope.ts";

export type Chat = Omit<Context, "metadata">;
type Scope = Config["media"][Capability]["scope"];

/** The part of a scope that denies this chat, as `rules[1]` or `default`. Nothing if the chat is allowed. */
export function denialIn(scope: Scope, chat: Chat): string | undefined {
  const index = scope.rules.findIndex((rule) => matches(rule.match, chat));
  if ((scope.rules[index]?.action ?? scope.default) === "allow") return undefined;
  return index < 0 ? "default" : `rules[${index}]`;
}

function matches({ channel, chatType, keyPrefix, rawKeyPrefix }: Scope["rules"][number]["match"], chat: Chat): boolean {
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

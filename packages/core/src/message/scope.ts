import type { Capability } from "../capability.ts";
import type { Config } from "../config/config.ts";
import type { Context } from "../events/envelope.ts";

type Chat = Omit<Context, "metadata">;
type Match = Config["media"][Capability]["scope"]["rules"][number]["match"];

export interface Refusal {
  reason: "disabled" | "scope";
  message: string;
}

/** Why a capability may not run in this chat. Nothing if it may. */
export function refusalOf(config: Config, capability: Capability, chat: Chat): Refusal | undefined {
  const path = `tools.media.${capability}`;
  const { enabled, scope } = config.media[capability];
  if (!enabled) return { reason: "disabled", message: `${path}.enabled is false.` };
  const index = scope.rules.findIndex((rule) => matches(rule.match, chat));
  if ((scope.rules[index]?.action ?? scope.default) === "allow") return undefined;
  return { reason: "scope", message: `${path}.scope.${index < 0 ? "default" : `rules[${index}]`} denies this chat.` };
}

function matches({ channel, chatType, keyPrefix, rawKeyPrefix }: Match, chat: Chat): boolean {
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

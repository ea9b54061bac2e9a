import type { Config } from "../config.ts";
import type { Context } from "../events/envelope.ts";
import { type Kind, kinds } from "../kind.ts";
import { matches } from "../scope-match.ts";

type Chat = Omit<Context, "metadata">;

export interface Exclusion {
  reason: "disabled" | "scope";
  message: string;
}

/** Why a kind may not run in this chat. Nothing if it may. */
export function exclusionOf(config: Config, kind: Kind, chat: Chat): Exclusion | undefined {
  const path = `tools.media.${kind}`;
  if (kind === "document" && config.media.document.followsOthers) {
    const [first, ...others] = kinds.filter((other) => other !== kind).map((other) => exclusionOf(config, other, chat));
    const message = `No other kind may be read in this chat. To read its documents, set ${path}.enabled.`;
    return first && others.every(Boolean) ? { reason: first.reason, message } : undefined;
  }
  const { enabled, scope } = config.media[kind];
  if (!enabled) return { reason: "disabled", message: `${path}.enabled is false.` };
  const index = scope.rules.findIndex((rule) => matches(rule.match, chat));
  if ((scope.rules[index]?.action ?? scope.default) === "allow") return undefined;
  return { reason: "scope", message: `${path}.scope.${index < 0 ? "default" : `rules[${index}]`} denies this chat.` };
}

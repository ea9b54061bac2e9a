import type { Config } from "../config.ts";
import type { Kind } from "../kind.ts";
import { type Match, matches } from "../scope-match.ts";

type Scope = Config["media"][Kind]["scope"];

/** Only the first rules are compared with each other, which keeps a list of thousands of chats quick to load. */
const maxComparedRules = 200;

/** Rules that can match no chat, or that change nothing when they do. */
export function* scopeWarnings({ default: otherwise, rules }: Scope, path: string): Generator<string> {
  const compared = rules.slice(0, maxComparedRules);
  for (const [index, { match }] of rules.entries()) {
    for (const problem of patternProblems(match)) yield `${path}.rules[${index}].match.${problem}`;
    const first = compared.findIndex((rule, place) => place < index && covers(rule.match, match));
    if (first < 0) continue;
    yield `${path}.rules[${index}] is never reached: rules[${first}] matches all that it does, and the first match decides.`;
  }
  if (rules.length > 0 && rules.every(({ action }) => action === otherwise)) {
    const opposite = otherwise === "allow" ? "deny" : "allow";
    yield `${path}.rules have no effect: each says "${otherwise}", as the default does. Set default: "${opposite}" to ${opposite} the other chats.`;
  }
}

function* patternProblems({ channel, keyPrefix, rawKeyPrefix }: Match): Generator<string> {
  if (/[*,|]/.test(channel ?? "")) {
    yield "channel is one name, and no pattern or list. Write a rule for each channel, or leave it out to match all.";
  }
  for (const [name, prefix = ""] of Object.entries({ keyPrefix, rawKeyPrefix })) {
    if (!/\*|^\^|^\/.*\/$/.test(prefix)) continue;
    yield `${name} is plain text, and no pattern. Write only how the session key starts, as in "discord:".`;
  }
}

/** Whether `earlier` matches the widest chat that `later` does, and so every one. */
function covers(earlier: Match, { channel, chatType, keyPrefix = "", rawKeyPrefix = "" }: Match): boolean {
  const sessionKey = keyPrefix.length > rawKeyPrefix.length ? keyPrefix : rawKeyPrefix;
  return matches(earlier, { channel, chatType, sessionKey });
}

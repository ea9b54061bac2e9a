import { kindFacts } from "@mediabus/core/kind";
import type { MessageOptions } from "@mediabus/core/message/options";
import { type HostConfig, type MediaKind, type MediaRequest, providerId } from "./host.ts";

interface Wishes {
  options: MessageOptions;
  /** OpenClaw drops what is past this, and does not say so. */
  keptChars?: number;
}

/** OpenClaw names its limit only at the end of a prompt. The server puts the same words back. */
const limitInPrompt = /\s*Respond in at most (\d+) characters\.$/;

/** What OpenClaw's settings ask of one attachment. Those that it leaves unset are the server's to decide. */
export function wishesOf(kind: MediaKind, { prompt, language }: MediaRequest, config: HostConfig): Wishes {
  const namedChars = Number(limitInPrompt.exec(prompt ?? "")?.[1]) || undefined;
  const own = prompt?.replace(limitInPrompt, "").trim();
  const asked = { prompt: own === `Describe the ${kind}.` ? undefined : own || undefined };
  return {
    options: kind === "audio" ? { audio: { ...asked, language } } : { [kind]: { ...asked, maxChars: namedChars } },
    keptChars: namedChars ?? configuredChars(kind, config),
  };
}

function configuredChars(kind: MediaKind, { tools }: HostConfig): number | undefined {
  const entry = tools?.media?.models?.find(
    ({ provider, capabilities }) => provider === providerId && (capabilities?.includes(kind) ?? true),
  );
  return entry?.maxChars ?? tools?.media?.[kind]?.maxChars ?? kindFacts[kind].defaults.maxChars;
}

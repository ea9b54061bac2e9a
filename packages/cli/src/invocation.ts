import { readSenderFields } from "@mediabus/client/sender-fields";
import type { Config } from "@mediabus/core/config";
import type { MessageOptions } from "@mediabus/core/message/options";
import type { Terminal } from "./terminal/terminal.ts";

/** What every command gets beside its own flags. */
export interface Invocation {
  terminal: Terminal;
  configPath?: string;
}

/** The flags that describe a message, or the chat that a music request comes from. */
export interface MessageFlags {
  caption?: string;
  session?: string;
  channel?: string;
  chatType?: string;
  activeModel?: string;
  tenant?: string;
  idempotencyKey?: string;
  options?: MessageOptions;
}

export type MessageFields = Omit<MessageFlags, "session"> & { sessionKey?: string };

/** Throws for a tenant, a key or options that the stack would reject. */
export function messageFields(flags: MessageFlags): MessageFields {
  const { caption, session: sessionKey, channel, chatType, activeModel } = flags;
  return { caption, channel, chatType, activeModel, ...readSenderFields({ ...flags, sessionKey }) };
}

export async function loadConfig({ terminal, configPath }: Invocation): Promise<Config> {
  const { loadConfigFile } = await import("@mediabus/runtime/config-file");
  const { config, warnings } = await loadConfigFile(configPath);
  for (const warning of warnings) terminal.warn(warning);
  return config;
}

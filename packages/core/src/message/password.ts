import type { ResultStore } from "../storage/results.ts";
import { workKey } from "./job-row.ts";
import { isActive, type MessageRow } from "./message-row.ts";
import type { MessageOptions } from "./options.ts";
import type { Remover } from "./services.ts";

// A message's options last as long as it does. Its documents' password is kept apart, and only while it runs.

type Locked = Pick<MessageRow, "messageId" | "hasPassword">;

const keyOf = (messageId: string): string => workKey(messageId, "password");

export function splitPassword<Said extends { options?: MessageOptions }>(said: Said): [Said, string | undefined] {
  const { password, ...document } = said.options?.document ?? {};
  return [password === undefined ? said : { ...said, options: { ...said.options, document } }, password || undefined];
}

export function keepPassword(messageId: string, password: string, results: ResultStore): Promise<void> {
  return results.put(keyOf(messageId), password, "text/plain");
}

export async function passwordOf(
  { messageId, hasPassword }: Locked,
  results: ResultStore,
): Promise<string | undefined> {
  return hasPassword ? results.getText(keyOf(messageId)) : undefined;
}

export async function erasePasswordIfEnded(row: MessageRow, eraser: Pick<Remover, "result">): Promise<void> {
  if (row.hasPassword && !isActive(row)) await eraser.result(keyOf(row.messageId));
}

import { Failure } from "../failure.ts";
import type { MessageRow } from "../message/message-row.ts";
import { splitPassword } from "../message/password.ts";
import { isRepeat } from "./identity.ts";
import type { Inbox, IngestServices } from "./inbox.ts";
import { type Manifest, manifestBytes } from "./manifest.ts";
import type { Sent } from "./sent.ts";

// Like a private URL, a password travels in an object of its own, which is needed only until its message has begun.

/** For a sender. `store` puts the password under the inbox's `urls/`, and gives its key. */
export async function withPrivatePassword(
  manifest: Manifest,
  store: (password: string) => Promise<string>,
): Promise<Manifest> {
  const [rest, password] = splitPassword(manifest);
  return password ? { ...rest, privatePassword: await store(password) } : rest;
}

/** A retry finds none, and so opens only what needs none. */
export async function withPasswordFetched(manifest: Manifest, inbox: Inbox): Promise<Manifest> {
  const { privatePassword, options } = manifest;
  const file = privatePassword && (await inbox.open(privatePassword));
  if (!file) return manifest;
  const password = new TextDecoder().decode(await manifestBytes(file));
  return { ...manifest, options: { ...options, document: { ...options?.document, password } } };
}

/** Goes by the stored message, so it is safe at any time. A repeat's is never needed. */
export async function eraseTakenPassword(
  { messageId, input }: Pick<MessageRow, "messageId" | "input">,
  sent: Sent | undefined,
  { inbox, messages }: Pick<IngestServices, "inbox" | "messages">,
): Promise<void> {
  const key = sent?.manifest instanceof Failure ? undefined : sent?.manifest.privatePassword;
  const row = key && (await messages.get(messageId));
  if (row && (row.state !== "queued" || isRepeat(input, row))) await inbox.erase(key);
}

import { Failure } from "../failure.ts";
import { Content } from "../message/message-row.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { unstash } from "../storage/results.ts";
import type { Inbox, IngestServices } from "./inbox.ts";
import { manifestBytes } from "./manifest.ts";
import type { Sent } from "./sent.ts";

// A manifest is kept for as long as its message. So a URL that holds a token may travel in an object of its own, which
// is needed only until the file has been fetched.

export async function readPrivateUrl(key: string, inbox: Inbox): Promise<string> {
  const file = await inbox.open(key);
  if (!file)
    throw new Failure("notFound", `${key}, which should hold the whole URL, is not in the inbox. Send it again.`);
  return new TextDecoder().decode(await manifestBytes(file)).trim();
}

/** Goes by what the message has stored, so it is safe at any time. A URL that gave no file is kept for a retry. */
export async function eraseFetchedUrls(
  messageId: string,
  { manifest }: Sent,
  { inbox, messages, results }: IngestServices,
): Promise<void> {
  const keys = manifest instanceof Failure ? [] : manifest.attachments.map(({ privateUrl }) => privateUrl);
  const row = keys.some(Boolean) ? await messages.get(messageId) : undefined;
  if (!row?.content || row.erasedAt) return;
  const { attachments } = await unstash(results, row.content, Content);
  const spent = attachments.flatMap(({ index, location }) => (location && keys[index]) || []);
  await mapFewAtOnce(spent, (key) => inbox.erase(key));
}

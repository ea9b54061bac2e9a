import { Failure, orFailure } from "../failure.ts";
import { redactUrl } from "../text.ts";
import { attachmentKey } from "./attachment-path.ts";
import { fetchedAttachment, type Mention, missingAttachment, storedAttachment } from "./attachments.ts";
import type { IngestServices, StoredFile } from "./inbox.ts";
import { maxManifestBytes, parseManifest } from "./manifest.ts";
import type { Attachment } from "./message-row.ts";
import type { UnplannedContent } from "./plan.ts";

export interface ManifestOptions {
  messageId: string;
  /** An earlier run's attachments. Those that it had are not looked for again. */
  earlier: Attachment[];
  /** Whether a file that is not there yet is still worth waiting for. */
  mayWait: boolean;
}

const absent = { reason: "notFound", message: "The file was not in the inbox within a minute of its manifest." };
const unnamed = { reason: "notFound", message: "The manifest gives neither a path nor a URL at this index." };

/** A manifest's message, or nothing while a file is late. Throws a `Failure` for a broken manifest. */
export async function readManifest(
  file: StoredFile,
  { messageId, earlier, mayWait }: ManifestOptions,
  services: IngestServices,
): Promise<UnplannedContent | undefined> {
  // One byte more than the limit is enough for the parser to refuse it.
  const manifest = parseManifest(await file.read(0, Math.min(file.bytes, maxManifestBytes + 1)));
  const mentions = manifest.attachments.map((attachment, index) => ({ ...attachment, index }));

  // Paths come first: a wait starts all this again, and a URL must be fetched only once.
  const stored = await Promise.all(
    mentions.map(({ path, ...mention }) => {
      const known = earlier[mention.index];
      if (known?.location) return { ...known, verdict: undefined };
      return path === undefined ? undefined : findInInbox(mention, path, services);
    }),
  );
  if (mayWait && mentions.some(({ url, index }) => !url && stored[index]?.verdict?.reason === "notFound")) {
    return undefined;
  }

  const attachments = await Promise.all(
    mentions.map(({ url, ...mention }) => {
      const found = stored[mention.index];
      if (url && !found?.location) {
        return fetchedAttachment(mention, url, { messageId, context: manifest.context }, services);
      }
      return found ?? missingAttachment(mention, { origin: "path", uri: "" }, unnamed);
    }),
  );
  return { ...manifest, attachments };
}

async function findInInbox(mention: Mention, path: string, services: IngestServices): Promise<Attachment> {
  const { inbox } = services;
  const key = await orFailure(Promise.try(attachmentKey, path, inbox.bucket));
  if (key instanceof Failure) {
    return missingAttachment(mention, { origin: "path", uri: /^https?:/i.test(path) ? redactUrl(path) : path }, key);
  }
  const file = await inbox.open(key);
  const attachment = file && (await orFailure(storedAttachment(mention, file, services)));
  if (attachment && !(attachment instanceof Failure)) return attachment;
  return missingAttachment(mention, { origin: "path", uri: inbox.uriOf(key) }, attachment ?? absent);
}

import { Failure, orFailure } from "../failure.ts";
import type { UnsavedMessage } from "../message/lifecycle.ts";
import type { Attachment } from "../message/message-row.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { redactUrl } from "../text.ts";
import { attachmentVersion } from "./attachment-path.ts";
import { fetchedAttachment, type Mention, missingAttachment, storedAttachment } from "./attachments.ts";
import type { IngestServices, StoredFile } from "./inbox.ts";
import type { Manifest } from "./manifest.ts";
import { lateFileMs, noteNamed, openAsOf, timeOf } from "./pin-version.ts";
import type { UnplannedContent } from "./plan.ts";
import { readPrivateUrl } from "./private-urls.ts";

interface ManifestOptions {
  file: StoredFile;
  message: UnsavedMessage;
  /** An earlier run's attachments. Those that it had are not looked for again. */
  earlier: Attachment[];
  waitedMs: number;
}

/** Why a message cannot be started yet. */
export type Holdup = "lateFile" | "needsDownloads";

const uuid = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/;
const absent = { reason: "notFound", message: "The file was not in the inbox within a minute of its manifest." };
const unnamed = { reason: "notFound", message: "The manifest gives neither a path nor a URL at this index." };

/** How long an earlier manifest, which names a rival version, may take to pass ingest. */
const overtakenMs = 15_000;

export async function findAttachments(
  manifest: Manifest,
  { file, message, earlier, waitedMs }: ManifestOptions,
  services: IngestServices,
): Promise<UnplannedContent | Holdup> {
  const mentions = manifest.attachments.map((attachment, index) => ({ ...attachment, index }));
  const time = timeOf(file, message.input.key, services.inbox);

  // Paths come first: a wait starts all this again, and a URL must be fetched only once.
  const stored = await mapFewAtOnce(mentions, ({ path, ...mention }) => {
    const known = earlier[mention.index];
    // A file of no known kind is looked at again, since a later release may know it.
    if (known?.location && (known.kind || known.origin === "url")) return { ...known, verdict: undefined };
    return path === undefined ? undefined : findInInbox(mention, path, time, services);
  });
  const mayChange = ({ url, index }: (typeof mentions)[number]): boolean => {
    const reason = stored[index]?.verdict?.reason;
    return reason === "ambiguous" ? waitedMs < overtakenMs : reason === "notFound" && !url && waitedMs < lateFileMs;
  };
  if (mentions.some(mayChange)) return "lateFile";

  const { download } = services;
  const urls = mentions.map(({ url, index }) => (stored[index]?.location ? undefined : url));
  if (!download && urls.some(Boolean)) return "needsDownloads";
  const about = { messageId: message.messageId, context: manifest.context };
  // `download` bounds how many run at once.
  const attachments = await Promise.all(
    mentions.map((mention) => {
      const url = urls[mention.index];
      if (url && download) {
        const { privateUrl } = mention;
        const downloadWhole: typeof download = async (named, owner) =>
          download(privateUrl ? await readPrivateUrl(privateUrl, services.inbox) : named, owner);
        return fetchedAttachment(mention, url, about, { ...services, download: downloadWhole });
      }
      return stored[mention.index] ?? missingAttachment(mention, { origin: "path", uri: "" }, unnamed);
    }),
  );
  return { ...manifest, attachments };
}

async function findInInbox(
  mention: Mention,
  path: string,
  time: () => Promise<number>,
  services: IngestServices,
): Promise<Attachment> {
  const { inbox } = services;
  const named = await orFailure(Promise.try(attachmentVersion, path, inbox.bucket));
  if (named instanceof Failure) {
    return missingAttachment(mention, { origin: "path", uri: /^https?:/i.test(path) ? redactUrl(path) : path }, named);
  }
  const { key, versionId } = named;
  const note = (meant: string): Promise<void> => noteNamed(key, meant, services);
  // The client and the HTTP routes name a version of a random key, which no other sender shares.
  if (versionId && !uuid.test(key)) await note(versionId);
  const opening = versionId ? inbox.open(key, versionId) : openAsOf(key, time, services, note);
  const attachment = await orFailure(opening.then((file) => file && storedAttachment(mention, file, services)));
  if (attachment && !(attachment instanceof Failure)) return attachment;
  return missingAttachment(mention, { origin: "path", uri: inbox.uriOf(key) }, attachment ?? absent);
}

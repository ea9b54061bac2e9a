import { Failure, orFailure } from "../failure.ts";
import type { MessageDraft } from "../message/lifecycle.ts";
import type { Attachment } from "../message/message-row.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { redactUrl } from "../text.ts";
import { attachmentVersion } from "./attachment-path.ts";
import { fetchedAttachment, type Mention, missingAttachment, storedAttachment } from "./attachments.ts";
import type { Inbox, IngestServices, StoredFile } from "./inbox.ts";
import { manifestBytes, parseManifest } from "./manifest.ts";
import { type ManifestTime, openAsOf } from "./pin-version.ts";
import type { UnplannedContent } from "./plan.ts";
import { readPrivateUrl } from "./private-urls.ts";

interface ManifestOptions {
  message: MessageDraft;
  /** An earlier run's attachments. Those that it had are not looked for again. */
  earlier: Attachment[];
  /** Whether a file that is not there yet is still worth waiting for. */
  mayWait: boolean;
}

/** Why a message cannot be started yet. */
export type Holdup = "lateFile" | "needsDownloads";

const absent = { reason: "notFound", message: "The file was not in the inbox within a minute of its manifest." };
const unnamed = { reason: "notFound", message: "The manifest gives neither a path nor a URL at this index." };

/** Throws a `Failure` for a broken manifest. */
export async function readManifest(
  file: StoredFile,
  { message, earlier, mayWait }: ManifestOptions,
  services: IngestServices,
): Promise<UnplannedContent | Holdup> {
  const manifest = parseManifest(await manifestBytes(file));
  const mentions = manifest.attachments.map((attachment, index) => ({ ...attachment, index }));
  const time = timeOf(file, message.input.key, services.inbox);

  // Paths come first: a wait starts all this again, and a URL must be fetched only once.
  const stored = await mapFewAtOnce(mentions, ({ path, ...mention }) => {
    const known = earlier[mention.index];
    // A file of no known kind is looked at again, since a later release may know it.
    if (known?.location && (known.kind || known.origin === "url")) return { ...known, verdict: undefined };
    return path === undefined ? undefined : findInInbox(mention, path, time, services);
  });
  if (mayWait && mentions.some(({ url, index }) => !url && stored[index]?.verdict?.reason === "notFound")) {
    return "lateFile";
  }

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

export function timeOf({ writtenAt, location }: StoredFile, key: string, inbox: Inbox): ManifestTime {
  let listed: Promise<number> | undefined;
  const list = async (): Promise<number> =>
    (await inbox.versionsOf(key)).find(({ versionId }) => versionId === location.versionId)?.writtenAt ?? writtenAt;
  return { writtenAt, listedAt: () => (listed ??= list()) };
}

async function findInInbox(
  mention: Mention,
  path: string,
  time: ManifestTime,
  services: IngestServices,
): Promise<Attachment> {
  const { inbox } = services;
  const named = await orFailure(Promise.try(attachmentVersion, path, inbox.bucket));
  if (named instanceof Failure) {
    return missingAttachment(mention, { origin: "path", uri: /^https?:/i.test(path) ? redactUrl(path) : path }, named);
  }
  const { key, versionId } = named;
  const opening = versionId ? inbox.open(key, versionId) : openAsOf(key, time, inbox);
  const attachment = await orFailure(opening.then((file) => file && storedAttachment(mention, file, services)));
  if (attachment && !(attachment instanceof Failure)) return attachment;
  return missingAttachment(mention, { origin: "path", uri: inbox.uriOf(key) }, attachment ?? absent);
}

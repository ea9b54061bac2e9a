import { randomUUID } from "node:crypto";
import type { Context } from "../events/envelope.ts";
import { Failure, orFailure } from "../failure.ts";
import { Kind, kinds } from "../kind.ts";
import { type Attachment, resultsFolder } from "../message/message-row.ts";
import { exclusionOf } from "../message/scope.ts";
import { redactUrl } from "../text.ts";
import { type Verdict, verdictOf } from "../verdict.ts";
import { asFilename, filenameIn } from "./filename.ts";
import type { AttachmentServices, StoredFile } from "./inbox.ts";
import { minAudioBytes } from "./plan.ts";
import { uploadFilename } from "./upload-metadata.ts";

/** An attachment as its message names it. */
export interface Mention {
  index: number;
  declaredType?: string;
  filename?: string;
}

/** The sender's word counts only where there is no content to go by. */
function declaredKind(declaredType = ""): Kind | undefined {
  const type = declaredType.trim().toLowerCase();
  return /^(text\/|application\/(pdf|rtf|json|vnd\.(openxml|oasis)))/.test(type)
    ? "document"
    : Kind.safeParse(type.split("/")[0]).data;
}

export async function storedAttachment(
  { index, declaredType, filename: given }: Mention,
  file: Omit<StoredFile, "writtenAt" | "metadata"> & Partial<StoredFile>,
  { classify }: Pick<AttachmentServices, "classify">,
): Promise<Attachment> {
  const { location, bytes } = file;
  const { contentType, kind } = await classify(file);
  const filename = asFilename(given ?? uploadFilename(file.metadata ?? {})) ?? filenameIn(location.uri);
  const stub = bytes < minAudioBytes && declaredKind(declaredType ?? file.declaredType) === "audio";
  return {
    index,
    origin: "path",
    uri: location.uri,
    filename,
    location,
    contentType,
    bytes,
    kind: kind ?? (stub ? "audio" : undefined),
  };
}

export function missingAttachment(
  { index, declaredType, filename: given }: Mention,
  place: Pick<Attachment, "origin" | "uri">,
  why: Verdict,
): Attachment {
  const filename = asFilename(given) ?? filenameIn(place.uri);
  return { index, ...place, filename, kind: declaredKind(declaredType), verdict: verdictOf(why) };
}

/** Fetches a URL, unless no rule could let it be read, and keeps the bytes so that it is never fetched again. */
export async function fetchedAttachment(
  mention: Mention,
  url: string,
  message: { messageId: string; context: Context },
  { config, download, results }: AttachmentServices,
): Promise<Attachment> {
  const place = { origin: "url", uri: redactUrl(url) } as const;
  const declared = declaredKind(mention.declaredType);
  const exclusions = (declared ? [declared] : kinds).map((kind) => exclusionOf(config, kind, message.context));
  if (exclusions[0] && exclusions.every(Boolean)) return missingAttachment(mention, place, exclusions[0]);

  const downloaded = await orFailure(download(url, message.messageId));
  if (downloaded instanceof Failure) return missingAttachment(mention, place, downloaded);
  await using file = downloaded;
  const key = `${resultsFolder(message.messageId)}/fetched/${randomUUID()}`;
  const refusal = await orFailure(results.putFile(key, file));
  if (refusal instanceof Failure) return missingAttachment(mention, place, refusal);
  const { contentType, bytes, kind } = file;
  const filename = asFilename(mention.filename) ?? filenameIn(place.uri);
  return { index: mention.index, ...place, filename, location: { uri: results.uriOf(key) }, contentType, bytes, kind };
}

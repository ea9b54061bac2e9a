import { randomUUID } from "node:crypto";
import { Capability, capabilities } from "../capability.ts";
import type { Context } from "../events/envelope.ts";
import { Failure, orFailure } from "../failure.ts";
import { type Verdict, verdictOf } from "../understanding/verdict.ts";
import type { AttachmentServices, StoredFile } from "./inbox.ts";
import { type Attachment, resultsFolder } from "./message-row.ts";
import { minAudioBytes } from "./plan.ts";
import { redactUrl } from "./redact-url.ts";
import { refusalOf } from "./scope.ts";

/** An attachment as its message names it. */
export interface Mention {
  index: number;
  declaredType?: string;
}

/** The sender's word counts only where there is no content to go by. */
function declaredCapability(declaredType = ""): Capability | undefined {
  return Capability.safeParse(declaredType.split("/")[0]?.trim().toLowerCase()).data;
}

export async function storedAttachment(
  { index, declaredType }: Mention,
  file: StoredFile,
  { classify }: Pick<AttachmentServices, "classify">,
): Promise<Attachment> {
  const { location, bytes } = file;
  const { contentType, capability } = await classify(file);
  const stub = bytes < minAudioBytes && declaredCapability(declaredType ?? file.declaredType) === "audio";
  const kind = capability ?? (stub ? "audio" : undefined);
  return { index, origin: "path", uri: location.uri, location, contentType, bytes, capability: kind };
}

export function missingAttachment(
  { index, declaredType }: Mention,
  place: Pick<Attachment, "origin" | "uri">,
  why: Verdict,
): Attachment {
  return { index, ...place, capability: declaredCapability(declaredType), verdict: verdictOf(why) };
}

/** Fetches a URL, unless no rule could let it be read, and keeps the bytes so that it is never fetched again. */
export async function fetchedAttachment(
  mention: Mention,
  url: string,
  message: { messageId: string; context: Context },
  { config, download, results }: AttachmentServices,
): Promise<Attachment> {
  const place = { origin: "url", uri: redactUrl(url) } as const;
  const declared = declaredCapability(mention.declaredType);
  const refusals = (declared ? [declared] : capabilities).map((kind) => refusalOf(config, kind, message.context));
  if (refusals[0] && refusals.every(Boolean)) return missingAttachment(mention, place, refusals[0]);

  const downloaded = await orFailure(download(url));
  if (downloaded instanceof Failure) return missingAttachment(mention, place, downloaded);
  await using file = downloaded;
  const key = `${resultsFolder(message.messageId)}/fetched/${randomUUID()}`;
  await results.putFile(key, file);
  const { contentType, bytes, capability } = file;
  return { index: mention.index, ...place, location: { uri: results.uriOf(key) }, contentType, bytes, capability };
}

import type { MessageSummary } from "@mediabus/core/api/message-operations";
import { type AttachmentResult, InputRejected, MediaUnderstood } from "@mediabus/core/events/message-events";
import type { ListedMessage, MessageDetail } from "@mediabus/core/http/shapes";
import { filenameIn } from "@mediabus/core/intake/filename";
import { mayBeCut, wholeSessionKey } from "@mediabus/core/message/find";
import { type Attachment, Content, isActive, isManifest, type MessageRow } from "@mediabus/core/message/message-row";
import { noSuchMessage, ownMessage, summaryOf } from "@mediabus/core/operations/messages";
import { unstashIfKept } from "@mediabus/core/storage/results";
import { shorten } from "@mediabus/core/text";
import { absolute, type Exchange } from "../route.ts";
import { waitForEnd } from "../waiting.ts";

const listedCaptionChars = 200;

export function endedMessage(exchange: Exchange, id: string, seconds: number): Promise<MessageRow> {
  return waitForEnd(exchange, seconds, { id, read: () => ownMessage(id, exchange, exchange.backend), isActive });
}

export async function resultOf(
  { backend }: Exchange,
  { resultKey, state }: MessageRow,
): Promise<MessageDetail["result"]> {
  if (!resultKey) return undefined;
  const text = await backend.results.getText(resultKey);
  // It has been erased since its row was read.
  if (text === undefined) throw noSuchMessage();
  return (state === "rejected" ? InputRejected : MediaUnderstood).parse(JSON.parse(text));
}

export async function listed(exchange: Exchange, row: MessageRow): Promise<ListedMessage> {
  const { caption, files } = await sentWith(exchange, row);
  const start = caption && shorten(caption, listedCaptionChars);
  return { ...(await linkableSummary(exchange, row)), caption: start, filenames: files.map(filenameOf) };
}

/** The files as sent, each with what its result says of it. */
export async function filesOf(
  exchange: Exchange,
  row: MessageRow,
): Promise<Pick<MessageDetail, "caption" | "result"> & { files: (Partial<AttachmentResult> & SentFile)[] }> {
  const [{ caption, files }, result] = await Promise.all([sentWith(exchange, row), resultOf(exchange, row)]);
  const read = result && "attachments" in result ? result.attachments : [];
  return { caption, result, files: files.map((file) => ({ ...read[file.index], ...file })) };
}

export async function detailOf(exchange: Exchange, row: MessageRow): Promise<MessageDetail> {
  const { caption, files: known, result } = await filesOf(exchange, row);
  const links = known.map(async (file) => {
    const { index, location, contentType = "application/octet-stream" } = file;
    const filename = filenameOf(file);
    const link = location && (await exchange.backend.links.download(location, { filename, contentType }));
    return link ? { index, filename, url: absolute(exchange, link) } : [];
  });
  const summary = await linkableSummary(exchange, row);
  return { ...summary, caption, filenames: known.map(filenameOf), files: (await Promise.all(links)).flat(), result };
}

/** A row holds only the start of a long session key, and a filter takes it whole. */
async function linkableSummary({ backend }: Exchange, row: MessageRow): Promise<MessageSummary> {
  const summary = summaryOf(row, backend);
  if (!mayBeCut(summary.sessionKey)) return summary;
  return { ...summary, sessionKey: (await wholeSessionKey(row, backend)) ?? summary.sessionKey };
}

type SentFile = Pick<Attachment, "index" | "uri" | "filename" | "location" | "contentType">;

async function sentWith({ backend }: Exchange, row: MessageRow): Promise<{ caption?: string; files: SentFile[] }> {
  const content = row.content && (await unstashIfKept(backend.results, row.content, Content));
  if (content) return { caption: content.caption, files: content.attachments };
  // The row of a plain upload keeps no content, since its one file is its input.
  const { uri, versionId } = row.input;
  return { files: isManifest(row.input) ? [] : [{ index: 0, uri, location: { uri, versionId } }] };
}

function filenameOf({ filename, uri }: SentFile): string {
  return filename ?? filenameIn(uri) ?? "file";
}

import { InputRejected, MediaUnderstood } from "@mediabus/core/events/message-events";
import { Failure } from "@mediabus/core/failure";
import type { ListedMessage, MessageDetail } from "@mediabus/core/http/shapes";
import { type Attachment, Content, isActive, isManifest, type MessageRow } from "@mediabus/core/message/message-row";
import { summaryOf } from "@mediabus/core/operations/messages";
import { unstashIfKept } from "@mediabus/core/storage/results";
import { shorten } from "@mediabus/core/text";
import { absolute, type Call } from "../route.ts";
import { waitForEnd } from "../waiting.ts";

const listedCaptionChars = 200;

const noSuchMessage = (): Failure => new Failure("notFound", "There is no such message.");

/** Another tenant's message is no different from none. With `whileErasing`, one that is partly erased still counts. */
export async function ownMessage({ backend, tenant }: Call, id: string, whileErasing = false): Promise<MessageRow> {
  const row = /^\w{32}$/.test(id) ? await backend.messages.get(id) : undefined;
  if (row?.tenant !== tenant || (row.erasedAt && !(whileErasing && row.erasing))) throw noSuchMessage();
  return row;
}

export function endedMessage(call: Call, id: string, seconds: number): Promise<MessageRow> {
  return waitForEnd(call, seconds, { id, read: () => ownMessage(call, id), isActive });
}

export async function resultOf({ backend }: Call, { resultKey, state }: MessageRow): Promise<MessageDetail["result"]> {
  if (!resultKey) return undefined;
  const text = await backend.results.getText(resultKey);
  // It has been erased since its row was read.
  if (text === undefined) throw noSuchMessage();
  return (state === "rejected" ? InputRejected : MediaUnderstood).parse(JSON.parse(text));
}

export async function listed(call: Call, row: MessageRow): Promise<ListedMessage> {
  const { caption, files } = await sentWith(call, row);
  const start = caption && shorten(caption, listedCaptionChars);
  return { ...summaryOf(row, call.backend), caption: start, filenames: files.map(filenameOf) };
}

export async function detailOf(call: Call, row: MessageRow): Promise<MessageDetail> {
  const [{ caption, files }, result] = await Promise.all([sentWith(call, row), resultOf(call, row)]);
  const links = files.map(async (file) => {
    const { index, location } = file;
    const filename = filenameOf(file);
    const read = result && "attachments" in result ? result.attachments[index] : undefined;
    const contentType = file.contentType ?? read?.contentType ?? "application/octet-stream";
    const link = location && (await call.backend.links.download(location, { filename, contentType }));
    return link ? { index, filename, url: absolute(call, link) } : [];
  });
  const summary = summaryOf(row, call.backend);
  return { ...summary, caption, filenames: files.map(filenameOf), files: (await Promise.all(links)).flat(), result };
}

type SentFile = Pick<Attachment, "index" | "uri" | "location" | "contentType">;

async function sentWith({ backend }: Call, row: MessageRow): Promise<{ caption?: string; files: SentFile[] }> {
  const content = row.content && (await unstashIfKept(backend.results, row.content, Content));
  if (content) return { caption: content.caption, files: content.attachments };
  // The row of a plain upload keeps no content, since its one file is its input.
  const { uri, versionId } = row.input;
  return { files: isManifest(row.input) ? [] : [{ index: 0, uri, location: { uri, versionId } }] };
}

function filenameOf({ uri }: SentFile): string {
  return uri.slice(uri.lastIndexOf("/") + 1) || "file";
}

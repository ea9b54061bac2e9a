import { constants, inflateRawSync } from "node:zlib";
import type { ByteSource } from "@mediabus/core/files";
import { type DocumentType, documentTypes } from "./types.ts";

const { docx, xlsx, pptx, ooxml, doc, xls, ppt, odt, ods, odp, odg, epub } = documentTypes;
const windowBytes = 64 * 1024;

const mainParts: [RegExp, DocumentType][] = [
  [/^word\/document\d*\.xml$/, docx],
  [/^xl\/workbook\.xml$/, xlsx],
  [/^ppt\/presentation\.xml$/, pptx],
];

const mainTypes: [RegExp, DocumentType][] = [
  [/(?:wordprocessingml|ms-word)\.[\w.]{1,40}\.main\+xml/, docx],
  [/(?:spreadsheetml|ms-excel)\.[\w.]{1,40}\.main\+xml/, xlsx],
  [/(?:presentationml|ms-powerpoint)\.[\w.]{1,40}\.main\+xml/, pptx],
];

/** Where a zip's two kinds of record keep a file's name. */
const localRecord = { signature: "PK\x03\x04", nameLengthAt: 26, nameAt: 30 };
const directoryRecord = { signature: "PK\x01\x02", nameLengthAt: 28, nameAt: 46 };

/** Tells an office document from any other zip by the names of its parts, in at most three more reads. */
export async function typeOfZip(source: ByteSource, head: Buffer): Promise<DocumentType | undefined> {
  const declared = head.toString("latin1", 30, 128);
  const named = [odt, ods, odp, odg, epub].find((type) => declared.startsWith(`mimetype${type}`));
  if (named) return named;

  // A file that is cut short has lost its directory. It is still a document, and will be called damaged.
  const directory = await directoryOf(source, head);
  const names = directory ? namesIn(directory, directoryRecord) : namesIn(head, localRecord);
  if (names.includes("META-INF/container.xml") && names.includes("mimetype")) return epub;
  if (names.includes("content.xml") && names.includes("mimetype")) return odt;
  const usual = mainParts.find(([pattern]) => names.some((name) => pattern.test(name)))?.[1];
  return usual ?? (directory && (await declaredType(source, head, directory)));
}

/** An Office file's parts may lie anywhere. Its list of their types says which program's it is. */
async function declaredType(source: ByteSource, head: Buffer, directory: Buffer): Promise<DocumentType | undefined> {
  const record = directory.indexOf("[Content_Types].xml") - directoryRecord.nameAt;
  if (record < 0 || directory.toString("latin1", record, record + 4) !== directoryRecord.signature) return undefined;
  const entry = await readWindow(source, head, directory.readUInt32LE(record + 42));
  try {
    const packed = entry.subarray(localRecord.nameAt + entry.readUInt16LE(26) + entry.readUInt16LE(28));
    const isStored = entry.readUInt16LE(8) === 0;
    const types = isStored
      ? packed
      : inflateRawSync(packed, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: 64 * windowBytes });
    return mainTypes.find(([pattern]) => pattern.test(types.toString("latin1")))?.[1];
  } catch {
    return undefined;
  }
}

async function directoryOf(source: ByteSource, head: Buffer): Promise<Buffer | undefined> {
  const tail = await readWindow(source, head, Math.max(0, source.bytes - windowBytes));
  const end = tail.lastIndexOf("PK\x05\x06");
  if (end < 0 || end + 22 > tail.length) return undefined;
  const directoryBytes = tail.readUInt32LE(end + 12);
  if (directoryBytes <= end) return tail.subarray(end - directoryBytes, end);
  return Buffer.concat([await readWindow(source, head, tail.readUInt32LE(end + 16)), tail]);
}

function namesIn(bytes: Buffer, { signature, nameLengthAt, nameAt }: typeof localRecord): string[] {
  const names: string[] = [];
  for (
    let at = bytes.indexOf(signature);
    at >= 0 && at + nameAt < bytes.length;
    at = bytes.indexOf(signature, at + 4)
  ) {
    const length = Math.min(bytes.readUInt16LE(at + nameLengthAt), 64);
    names.push(bytes.toString("latin1", at + nameAt, at + nameAt + length).replaceAll("\\", "/"));
  }
  return names;
}

/** The start of the class of a compound file's root, where its writer has given one. */
const classes: Record<string, DocumentType> = { 20900: doc, 20906: doc, 20810: xls, 20820: xls, "64818d10": ppt };
const mainStreams = new Map<string, DocumentType>([
  ["encryptedpackage", ooxml],
  ["encryptioninfo", ooxml],
  ["\x06dataspaces", ooxml],
  ["worddocument", doc],
  ["1table", doc],
  ["workbook", xls],
  ["book", xls],
  ["powerpoint document", ppt],
  ["current user", ppt],
]);
const entryBytes = 128;

/** The container of Office's old formats, and of a new one that has a password. Its directory's start mostly tells. */
export async function typeOfCompoundFile(source: ByteSource, head: Buffer): Promise<DocumentType | undefined> {
  if (head.length < 512) return undefined;
  const directory = await readWindow(source, head, (head.readUInt32LE(48) + 1) * 2 ** head.readUInt16LE(30));
  // A file that is cut short has lost it. It is still a document, and will be called damaged.
  if (directory.length < entryBytes) return doc;
  const names = Array.from({ length: directory.length / entryBytes }, (_, at) =>
    directory
      .toString("utf16le", at * entryBytes, at * entryBytes + 64)
      .toLowerCase()
      .replace(/\0.*/s, ""),
  );
  const byClass = classes[directory.readUInt32LE(80).toString(16)];
  return byClass ?? names.map((name) => mainStreams.get(name)).find(Boolean);
}

async function readWindow(source: ByteSource, head: Buffer, start: number): Promise<Buffer> {
  const end = Math.min(start + windowBytes, source.bytes);
  return end <= head.length || start >= end ? head.subarray(start, end) : Buffer.from(await source.read(start, end));
}

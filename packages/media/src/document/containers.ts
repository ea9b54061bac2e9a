import { constants, inflateRawSync } from "node:zlib";
import type { ByteSource } from "@mediabus/core/files";
import { type DocumentType, documentTypes } from "./types.ts";

const { docx, xlsx, pptx, ooxml, odt, ods, odp, odg } = documentTypes;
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
  const openDocument = [odt, ods, odp, odg].find((type) => declared.startsWith(`mimetype${type}`));
  if (openDocument) return openDocument;

  // A file that is cut short has lost its directory. It is still a document, and will be called damaged.
  const directory = await directoryOf(source, head);
  const names = directory ? namesIn(directory, directoryRecord) : namesIn(head, localRecord);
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

/** Office wraps a document with a password in a compound file, the container of its old formats, which we do not read. */
export async function typeOfCompoundFile(source: ByteSource, head: Buffer): Promise<DocumentType | undefined> {
  if (head.length < 512) return undefined;
  const directoryAt = (head.readUInt32LE(48) + 1) * 2 ** head.readUInt16LE(30);
  const directory = await readWindow(source, head, directoryAt);
  const holds = (name: string): boolean => directory.includes(name, 0, "utf16le");
  return holds("EncryptedPackage") || holds("EncryptionInfo") ? ooxml : undefined;
}

async function readWindow(source: ByteSource, head: Buffer, start: number): Promise<Buffer> {
  const end = Math.min(start + windowBytes, source.bytes);
  return end <= head.length || start >= end ? head.subarray(start, end) : Buffer.from(await source.read(start, end));
}

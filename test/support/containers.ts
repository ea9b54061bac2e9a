import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { burn } from "@kenjiuno/msgreader/lib/Burner.js";
import { toolPaths } from "@mediabus/runtime/tools";
import { parseConfig } from "./config.ts";
import { pdfOf } from "./documents/pdf.ts";
import { scratchFolder } from "./scratch-folder.ts";
import { understandFiles } from "./understand.ts";

type Bytes = string | Uint8Array;

/** A file through the runner, with our real engines. Gives its attachment, with the message's `body`. */
export async function understandOne(content: Bytes, media = {}, fields = {}) {
  const path = join(scratchFolder(), "sent");
  writeFileSync(path, content);
  const { config } = parseConfig(JSON.stringify({ tools: { media } }));
  const { body, attachments } = await understandFiles({ config, tools: await toolPaths(), paths: [path], ...fields });
  return { ...attachments[0], body };
}

function littleEndian(widths: number[], values: number[]) {
  return Buffer.concat(widths.map((width, at) => Buffer.from(Uint32Array.of(values[at]).buffer, 0, width)));
}

/** A zip with any bytes for names, and entries that may lie: each is `[name, content, { flags, method, size, … }]`. */
export function rawZip(entries: [Bytes, Bytes, object?][]) {
  const [files, directory] = [[], []];
  let offset = 0;
  for (const [givenName, given, claims] of entries) {
    const [name, content] = [Buffer.from(givenName), Buffer.from(given)];
    const { flags = 0, method = 8, size = content.length, crc = crc32(content), mode = 0, ...rest } = claims ?? {};
    const packed = rest.packed ?? (method === 8 ? deflateRawSync(content) : content);
    const sizes = littleEndian([4, 4, 4], [crc, packed.length, size]);
    const header = (known) => [
      littleEndian([2, 2, 2, 4], [20, flags, method, 0]),
      known,
      littleEndian([4], [name.length]),
    ];
    const isStreamed = flags & 8;
    const trailer = isStreamed ? [Buffer.from("PK\x07\x08"), sizes] : [];
    const file = Buffer.concat([
      Buffer.from("PK\x03\x04"),
      ...header(isStreamed ? Buffer.alloc(12) : sizes),
      name,
      packed,
      ...trailer,
    ]);
    const place = littleEndian([4, 2, 4, 4], [0, 0, mode << 16, offset]);
    directory.push(Buffer.concat([Buffer.from("PK\x01\x02\x14\x03"), ...header(sizes), place, name]));
    files.push(file);
    offset += file.length;
  }
  const listed = Buffer.concat(directory);
  const end = littleEndian([4, 2, 2, 4, 4, 2], [0, entries.length, entries.length, listed.length, offset, 0]);
  return Buffer.concat([...files, listed, Buffer.from("PK\x05\x06"), end]);
}

/** A mail of parts, each its headers and its content. */
export function mailOf(headers: string, parts: [string, Bytes][], type = "mixed") {
  const encoded = parts.map(([head, content]) => {
    const lines = Buffer.from(content).toString("base64").replace(/.{76}/g, "$&\n");
    return `--part\n${head}\nContent-Transfer-Encoding: base64\n\n${lines}\n`;
  });
  const mail = `${headers}\nMIME-Version: 1.0\nContent-Type: multipart/${type}; boundary="part"\n\n${encoded.join("")}--part--\n`;
  return mail.replaceAll("\n", "\r\n");
}

export const attached = (name: string, content: Bytes): [string, Bytes] => [
  `Content-Type: application/octet-stream\nContent-Disposition: attachment; filename="${name}"`,
  content,
];

/** An Outlook item. A key of eight hex digits is a property with its type, and any other a stream's or folder's name. */
export function msgOf(item: object) {
  const entries = [];
  function add(name, value, type = 1) {
    const isFolder = typeof value === "object" && !(value instanceof Uint8Array);
    const bytes = typeof value === "string" ? Buffer.from(value, "utf16le") : value;
    const entry = { name: /^[\dA-F]{8}$/.test(name) ? `__substg1.0_${name}` : name };
    const index = entries.push(entry) - 1;
    if (isFolder)
      Object.assign(entry, { type, length: 0, children: Object.entries(value).map((child) => add(...child)) });
    // A copy, since the burner ignores a view's offset.
    else Object.assign(entry, { type: 2, length: bytes.length, binaryProvider: () => Uint8Array.from(bytes) });
    return index;
  }
  add("Root Entry", item, 5);
  return Buffer.from(burn(entries));
}

/** A PDF with one file attached to the document, and one pinned to its first page. */
export function pdfWithFiles([first, ...pages]: (string | object)[], ofDocument: string, ofPage = "Pinned words.") {
  const objects = Object.entries({ "terms.txt": ofDocument, "pinned.txt": ofPage }).flatMap(([name, text], index) => [
    `<< /Type /Filespec /F (${name}) /EF << /F ${5 + 2 * index} 0 R >> >>`,
    `<< /Type /EmbeddedFile /Length ${text.length} >>\nstream\n${text}\nendstream`,
  ]);
  const pin = (file) => `<< /Type /Annot /Subtype /FileAttachment /Rect [9 9 29 29] /FS ${file} 0 R >>`;
  const pinned = {
    ...(typeof first === "string" ? { content: first } : first),
    entries: `/Annots [${pin(6)} ${pin(4)}]`,
  };
  return pdfOf([pinned, ...pages], "/Names << /EmbeddedFiles << /Names [(terms.txt) 4 0 R] >> >>", objects);
}

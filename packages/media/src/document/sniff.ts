import { isUtf8 } from "node:buffer";
import type { ByteSource } from "@mediabus/core/files";
import { typeOfCompoundFile, typeOfZip } from "./containers.ts";
import { delimiterOf } from "./delimiter.ts";
import { isMail, isOutlookItem } from "./mail.ts";
import { documentTypes } from "./types.ts";

/** The controls that text files do hold: tab, line ends, form feed, DOS's end of file, and a terminal's colours. */
const textControls = new Set([0x09, 0x0a, 0x0b, 0x0c, 0x0d, 0x1a, 0x1b]);

const prologue = /^(?:\s|<\?xml[^>]*>|<!--.*?-->)*/s;
const htmlTag = /^<(!doctype html|html|head|body|meta|title|style|script|table|div|h[1-6]|p|ul|ol)[\s>]/i;
const markdownLine = /^(#{1,6} \S|```)/m;

/** The content type of a document, from the start of a file and at most three more reads. Nothing for any other file. */
export async function sniffDocument(source: ByteSource, head: Buffer): Promise<string | undefined> {
  const start = head.toString("latin1", 0, 1024);
  if (start.startsWith("PK\x03\x04")) return (await typeOfZip(source, head)) ?? documentTypes.zip;
  if (start.startsWith("\xd0\xcf\x11\xe0")) {
    return (await isOutlookItem(source, head)) ? documentTypes.msg : typeOfCompoundFile(source, head);
  }
  if (start.startsWith("{\\rtf")) return documentTypes.rtf;
  if (isMail(head)) return documentTypes.eml;
  // Viewers let a PDF's header come late, as after a server's stray output.
  if (/^%PDF-|%PDF-\d\.\d\s.*\d+ \d+ obj/s.test(start)) return documentTypes.pdf;
  const text = textOf(head);
  return text ? typeOfText(text) : undefined;
}

/** Right in its ASCII at least, which is all that tells one kind of text from another. */
function textOf(head: Buffer): string | undefined {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[head.toString("hex", 0, 2)];
  const bytes = encoding ? Buffer.from(new TextDecoder(encoding).decode(head)) : head;
  const strays = bytes.reduce((count, byte) => count + Number(byte < 0x20 && !textControls.has(byte)), 0);
  // A log may hold a BEL or a NUL. Other files have many, and seldom make UTF-8 around them.
  if (
    strays >
    (isUtf8(bytes.subarray(0, -3)) || isUtf8(bytes) ? Math.max(1, bytes.length / 50) : Math.floor(bytes.length / 1000))
  )
    return undefined;
  const text = new TextDecoder().decode(bytes, { stream: true });
  // Any bytes are text in some old encoding, or in UTF-16. Real text has spaces or lines too.
  return /[ \r\n]/.test(text) || !/[\ufffd\p{Co}\p{Cn}]/u.test(text) ? text : undefined;
}

function typeOfText(text: string): string {
  const body = text.slice(0, 4096).replace(prologue, "");
  if (/^BEGIN:VCARD\s/i.test(body)) return documentTypes.vcf;
  if (/^BEGIN:VCALENDAR\s/i.test(body)) return documentTypes.ics;
  if (/^<(!doctype )?svg[\s>]/i.test(body)) return "image/svg+xml";
  const tag = htmlTag.exec(body)?.[1];
  // Many a Markdown file opens with a tag.
  if (tag && (/html/i.test(tag) || !markdownLine.test(text))) return documentTypes.html;
  if (/^(\[\s*)*(\{\s*["}]|\[\s*(["\]]|-?[\d.]+\s*,))/.test(body)) return documentTypes.json;
  return delimiterOf(text) ? documentTypes.csv : documentTypes.txt;
}

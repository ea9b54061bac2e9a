import { decompressRTF } from "@kenjiuno/decompressrtf";
import type { FieldsData } from "@kenjiuno/msgreader";
import library from "@kenjiuno/msgreader/lib/MsgReader.js";
import { Failure } from "@mediabus/core/failure";
import iconv from "iconv-lite";
import { deEncapsulateSync } from "rtf-stream-parser";
import { damaged } from "../../document/parser/faults.ts";
import type { Format } from "../../document/parser/format.ts";
import type { Input } from "../../document/parser/input.ts";
import type { Output } from "../../document/parser/output.ts";
import { extractFromBody, type Mail, type MailFile, mailboxInWords, writeMail } from "./mail.ts";
import { fileOf, type Lister, refusedFile } from "./packed-file.ts";

const MsgReader = library.default;
type Item = InstanceType<typeof MsgReader>;

// The library logs what it cannot parse, and standard output is our channel.
console.debug = () => {};

/** Code pages that go by another name, or that Outlook stores as a kindred one. */
const encodings: Record<number, string> = {
  65001: "utf8",
  20127: "cp1252",
  28591: "cp1252",
  50220: "cp932",
  54936: "gb18030",
};
/** Mail, a delivery's report and a note have nothing but headers and a body. A meeting has its time and place too. */
const wholeClasses = /^(?:IPM\.(?:Note|StickyNote|Post|Appointment|Schedule\.Meeting)|REPORT\.)/i;

export const msg: Format = {
  parse: parseMsg,
  extract(input, name) {
    const item = open(input);
    return extractFromBody({ ...bodyOf(item.getFileData()), files: filesOf(item) }, name);
  },
};

async function parseMsg(input: Input, output: Output): Promise<void> {
  const item = open(input);
  const fields = item.getFileData();
  if (fields.apptRecur) output.lose("unreadContent", "The appointment repeats, and only its first date is given.");
  if (!wholeClasses.test(fields.messageClass ?? "IPM.Note")) {
    output.lose("unreadContent", "This Outlook item is no mail, and only its subject and notes were read.");
  }
  await writeMail({ headers: headersOf(fields), ...bodyOf(fields), files: filesOf(item) }, output);
}

export const filesOfMsg: Lister = async (input) => filesOf(open(input));

/** Old items hold their texts in a code page, which only a first reading tells. */
function open(input: Input): Item {
  const bytes = input.read();
  const read = (ansiEncoding?: string): Item => {
    const item = new MsgReader(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
    item.parserConfig = { ansiEncoding };
    if (orDamaged(() => item.getFileData()).error) throw damaged();
    return item;
  };
  const { messageCodepage, internetCodepage } = read().getFileData();
  return read(encodingOf(messageCodepage ?? internetCodepage));
}

function encodingOf(codePage = 1252): string {
  return [encodings[codePage] ?? "", `cp${codePage}`].find(iconv.encodingExists) ?? "cp1252";
}

function orDamaged<Value>(read: () => Value): Value {
  try {
    return read();
  } catch {
    throw damaged();
  }
}

function headersOf(fields: FieldsData): Mail["headers"] {
  // Within Exchange, an address is a path in its directory.
  const addressIn = (...given: (string | undefined)[]): string | undefined => given.find((one) => one?.includes("@"));
  const recipients = (type: FieldsData["recipType"]): string | undefined =>
    fields.recipients
      ?.filter(({ recipType = "to" }) => recipType === type)
      .map(({ name, smtpAddress, email }) => mailboxInWords(name, addressIn(smtpAddress, email)))
      .join(", ");
  return {
    From: mailboxInWords(fields.senderName, addressIn(fields.senderSmtpAddress, fields.senderEmail)),
    To: recipients("to"),
    Cc: recipients("cc"),
    Bcc: recipients("bcc"),
    Date: fields.clientSubmitTime ?? fields.messageDeliveryTime,
    Subject: fields.subject,
    Start: fields.apptStartWhole,
    End: fields.apptEndWhole,
    Location: fields.apptLocation,
  };
}

/** The plain body lacks tables and struck words. Outlook mostly keeps the HTML wrapped in compressed RTF. */
function bodyOf({
  body: text,
  bodyHtml,
  html,
  compressedRtf,
  internetCodepage,
}: FieldsData): Pick<Mail, "html" | "rtf" | "text"> {
  if (bodyHtml || html)
    return { text, html: bodyHtml || iconv.decode(Buffer.from(html ?? []), encodingOf(internetCodepage)) };
  if (!compressedRtf) return { text };
  const rtf = Buffer.from(orDamaged(() => decompressRTF([...compressedRtf])));
  const wrapped = /\\from(html|text)/.exec(rtf.toString("latin1", 0, 256))?.[1];
  if (wrapped === "text" && text) return { text };
  if (wrapped !== "html") return { text, rtf };
  return { text, html: String(orDamaged(() => deEncapsulateSync(rtf, { decode: iconv.decode, warn() {} })).text) };
}

function filesOf(item: Item): MailFile[] {
  return (item.getFileData().attachments ?? []).map((attachment, index) => {
    const { fileName, fileNameShort, name: title, innerMsgContent, dataId, pidContentId: contentId } = attachment;
    const name = fileName || fileNameShort || title || `attachment ${index + 1}`;
    if (dataId === undefined && !innerMsgContent) {
      return refusedFile(name, new Failure("unsupported", "It is a link or an embedded object, and no file."));
    }
    return { ...fileOf(name, orDamaged(() => item.getAttachment(attachment)).content), contentId };
  });
}

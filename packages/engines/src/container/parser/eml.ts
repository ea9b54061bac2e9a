import { Failure } from "@mediabus/core/failure";
import { mailboxLine } from "@mediabus/media/document/mail";
import PostalMime, { type Address, type Attachment, type Email } from "postal-mime";
import { bomb, damaged } from "../../document/parser/faults.ts";
import type { Format } from "../../document/parser/format.ts";
import type { Input } from "../../document/parser/input.ts";
import type { Output } from "../../document/parser/output.ts";
import { extractFromBody, type Mail, type MailFile, mailboxInWords, writeMail } from "./mail.ts";
import { fileOf, type Lister, refusedFile } from "./packed-file.ts";

/** Parts that only sign a mail, or say how it is encrypted. */
const seals = /^application\/(?:(?:x-)?pkcs7-signature|pgp-signature|pgp-encrypted)$/;

export const eml: Format = {
  parse: parseEml,
  async extract(input, name) {
    const [index, inBody = ""] = name.split("/");
    return extractFromBody(mailOf(await parsed(rawMailsOf(input)[Number(index)] ?? Buffer.alloc(0))), inBody);
  },
};

async function parseEml(input: Input, output: Output): Promise<void> {
  for (const [index, raw] of rawMailsOf(input).entries()) {
    output.picturePrefix = `${index}/`;
    const email = await parsed(raw);
    if (isCutShort(raw, email))
      output.lose("damaged", "The mail is cut short, so some of its text or files may be missing.");
    await writeMail(mailOf(email), output);
  }
}

export const filesOfEml: Lister = async (input) => {
  const files: MailFile[] = [];
  for (const raw of rawMailsOf(input)) files.push(...mailOf(await parsed(raw)).files);
  return files;
};

/** A mailbox holds one after another. */
function rawMailsOf(input: Input): Buffer[] {
  const bytes = input.read(input.read(0, 3).toString("hex") === "efbbbf" ? 3 : 0);
  if (bytes.toString("latin1", 0, 5) !== "From ") return [bytes];
  const mails = bytes.toString("latin1").split(mailboxLine);
  return mails.filter(Boolean).map((mail) => Buffer.from(mail, "latin1"));
}

function parsed(raw: Buffer): Promise<Email> {
  return PostalMime.parse(raw, { rfc822Attachments: true }).catch(({ code }) => {
    throw String(code).startsWith("EMAX") ? bomb("has thousands of parts or headers, or nests them deeply") : damaged();
  });
}

function headerOf({ headers }: Email, name: string): string | undefined {
  return headers.find(({ key }) => key === name)?.value;
}

function isCutShort(raw: Buffer, email: Email): boolean {
  const [, quoted, bare] =
    /^multipart\/.*\bboundary=(?:"([^"]+)"|([^\s;]+))/is.exec(headerOf(email, "content-type") ?? "") ?? [];
  const boundary = quoted ?? bare;
  return boundary !== undefined && raw.lastIndexOf(`--${boundary}--`) < 0;
}

function mailOf(email: Email): Mail {
  const { from, to, cc, bcc, replyTo, subject, html, text, attachments } = email;
  const isEncrypted = /^multipart\/encrypted|\benveloped-data\b/i.test(headerOf(email, "content-type") ?? "");
  const headers = {
    From: from && inWords([from]),
    "Reply-To": inWords(replyTo),
    To: inWords(to),
    Cc: inWords(cc),
    Bcc: inWords(bcc),
    // As it is written, in the sender's zone.
    Date: headerOf(email, "date"),
    Subject: subject,
  };
  const files = attachments.filter(({ mimeType }) => !seals.test(mimeType));
  return { headers, html, text, files: files.map((file, index) => mailFileOf(file, index, isEncrypted)) };
}

function mailFileOf({ filename, contentId, content }: Attachment, index: number, isEncrypted: boolean): MailFile {
  const name = filename || `attachment ${index + 1}`;
  if (isEncrypted) return refusedFile(name, new Failure("encrypted", "The mail is encrypted. Send it decrypted."));
  return { ...fileOf(name, new Uint8Array(content as ArrayBuffer)), contentId };
}

function inWords(addresses: Address[] = []): string {
  return addresses
    .map(({ name, address, group }) => (group ? `${name}: ${inWords(group)};` : mailboxInWords(name, address)))
    .join(", ");
}

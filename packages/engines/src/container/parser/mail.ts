import { damaged } from "../../document/parser/faults.ts";
import type { Extracted, Format } from "../../document/parser/format.ts";
import { Input } from "../../document/parser/input.ts";
import type { Output } from "../../document/parser/output.ts";
import type { PackedFile } from "./packed-file.ts";

export interface MailFile extends PackedFile {
  /** What the mail's HTML calls it. */
  contentId?: string;
}

/** A mail, whichever way it was saved. Its body is the first of the three that shows anything. */
export interface Mail {
  /** Those that a mail program shows. */
  headers: Record<string, string | undefined>;
  html?: string;
  rtf?: Buffer;
  text?: string;
  files: MailFile[];
}

export async function writeMail(mail: Mail, output: Output): Promise<void> {
  const { headers, html, text = "", files } = mail;
  if (files.length > 0) output.hasFiles();
  const lines = Object.entries(headers).flatMap(([name, value]) =>
    value?.trim() ? `${name}: ${value.replace(/\s+/g, " ").trim()}` : [],
  );
  if ([...lines, html ?? text].some((written) => written.includes("\ufffd"))) {
    output.lose("unreadText", "Some of the mail is not in the encoding that it names, and stands as \ufffd.");
  }
  output.verbatim(lines.join("\n"));

  const bodyAt = output.takenChars;
  const body = await markedBodyOf(mail);
  await body?.format.parse(body.input, output);
  output.endParagraph({ isLast: true });
  if (output.takenChars === bodyAt) output.verbatim(text);
}

/** A picture that lies in the body itself. */
export async function extractFromBody(mail: Pick<Mail, "html" | "rtf" | "files">, name: string): Promise<Extracted> {
  const body = await markedBodyOf(mail);
  return body?.format.extract?.(body.input, name) ?? Promise.reject(damaged());
}

async function markedBodyOf({
  html,
  rtf,
  files,
}: Pick<Mail, "html" | "rtf" | "files">): Promise<{ format: Format; input: Input } | undefined> {
  if (!html)
    return rtf && { format: (await import("../../document/parser/rtf/parse.ts")).richText, input: Input.of(rtf) };
  // The mark overrules the encoding that the page names, from which it has been decoded already.
  const input = Input.of(Buffer.from(`\ufeff${withPicturesNamed(html, files)}`));
  return { format: (await import("../../document/parser/html/parse.ts")).html, input };
}

export function mailboxInWords(name: string | undefined, address: string | undefined): string {
  return name && address && name !== address ? `${name} <${address}>` : address || name || "";
}

/** A picture that comes with the mail is read as one of its files, so the body only says where it stands. */
function withPicturesNamed(html: string, files: MailFile[]): string {
  const names = new Map(files.map(({ contentId, name }) => [contentId?.replace(/^<|>$/g, ""), name]));
  return html.replace(/(?<=\s)src=(["']?)cid:([^\s"'>]+)\1/gi, (source, _, id: string) => {
    const name = names.get(id)?.replace(/["&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    return name === undefined ? source : `role="presentation" alt="${name}"`;
  });
}

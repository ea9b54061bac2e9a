import { damaged, lockedForGood } from "./faults.ts";
import type { Format } from "./format.ts";
import { withoutDataUris } from "./html/data-uris.ts";
import { writeHtml } from "./html/parse.ts";
import type { Input } from "./input.ts";
import type { Output } from "./output.ts";
import { extractPart, Part } from "./package/part.ts";
import { writePicture } from "./pictures.ts";

export const epub: Format = { parse: parseEpub, extract: extractPart };

/** In XHTML any element may close itself. HTML would take all that follows such a `<script/>` for its content. */
const selfClosed = /<(?!(?:br|hr|img|input|link|meta|col|wbr)\b)([\w:-]+)(\s[^<>]*)?\/>/gi;
/** Most chapters repeat the book's title there. */
const title = /<title>[^<]*<\/title>/i;

/** A book is pages of HTML, in the order of its spine. */
async function parseEpub(input: Input, output: Output): Promise<void> {
  const folder = await Part.open(input, output);
  const list = folder.at(folder.at("META-INF/container.xml").xml().find("rootfile")?.get("full-path") ?? "");
  if (!list.exists) throw damaged();
  const book = list.xml();
  const items = new Map(book.findAll("item").map((item) => [item.get("id"), item]));
  const chapters = book.findAll("itemref").map((reference) => items.get(reference.get("idref")));
  const locked = lockedIn(folder);
  if (chapters.some((item) => locked.has(list.at(item?.get("href") ?? "").name))) throw lockedForGood();

  output.paragraph(book.find("title")?.text ?? "", 1);
  output.paragraph(
    book
      .findAll("creator")
      .map(({ text }) => text.trim())
      .join(", "),
  );
  const sheets = new Map<string, string>();
  for (const item of chapters) {
    const part = list.at(item?.get("href") ?? "");
    if (/html|xml/.test(item?.get("media-type") ?? "html")) writeChapter(part, sheets, output);
    else writePicture({ name: part.pictureName(output) }, {}, output);
    output.close();
  }
}

/** `sheets` keeps the style sheets, which chapters share. */
function writeChapter(part: Part, sheets: Map<string, string>, output: Output): void {
  const page = textOf(part).replace(selfClosed, "<$1$2></$1>").replace(title, "");
  writeHtml(withoutDataUris(page).lean, output, {
    sheetAt(address) {
      const sheet = part.at(address);
      if (sheet.exists && !sheets.has(sheet.name)) sheets.set(sheet.name, textOf(sheet));
      return sheets.get(sheet.name);
    },
    pictureNameAt: (address) => part.at(address).pictureName(output),
  });
}

function textOf(part: Part): string {
  return [...part.pieces()].join("");
}

/** A book that anyone can read may still have its fonts scrambled. */
function lockedIn(folder: Part): Set<string> {
  const list = folder.at("META-INF/encryption.xml");
  const references = list.exists ? list.xml().findAll("CipherReference") : [];
  return new Set(references.map((reference) => folder.at(reference.get("URI") ?? "").name));
}

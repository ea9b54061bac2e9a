import { white } from "../../../writer/colour.ts";
import { Cursor } from "../compound/cursor.ts";
import type { OldDocument } from "../compound/old-document.ts";
import type { Streams } from "../compound/streams.ts";
import { noteLabels } from "../fields.ts";
import { hidden, type Look } from "../look.ts";
import type { Output } from "../output.ts";
import { extractPicture, floatingShapesOf, hasPaintedPage } from "./drawings.ts";
import { type Stretch, WordFile } from "./file.ts";
import { listsOf } from "./lists.ts";
import { changed, isOn } from "./properties.ts";
import { Story } from "./story.ts";
import { Styles } from "./styles.ts";
import { Text } from "./text.ts";

/** Each section has these, in this order. The first six of the file are the rules above its notes. */
const marginKinds = ["even header", "header", "even footer", "footer", "first header", "first footer"];
const noProperties = 0xffffffff;

export function openDoc(streams: Streams, password: string | undefined): OldDocument {
  const file = new WordFile(streams, password);
  return { write: (output) => writeDoc(file, output), extract: (name) => extractPicture(file, name) };
}

function writeDoc(file: WordFile, output: Output): void {
  const styles = new Styles(file);
  const notes = notesOf(file);
  const source = {
    file,
    styles,
    output,
    text: new Text(file, styles),
    lists: listsOf(file, styles),
    floating: floatingShapesOf(file),
    notes: new Map(notes.map(({ place, label }) => [place, label])),
    boxes: file.partsOf("boxes"),
  };
  let page: Look = hasPaintedPage(file) ? {} : { ground: white };
  const marginBoxes = file.partsOf("marginBoxes");
  const writeMargins = (wanted: string): void => {
    for (const { text, kind, isUsed } of marginsOf(file)) {
      if (!kind.endsWith(wanted)) continue;
      const story = new Story({ ...source, boxes: marginBoxes, isInMargin: true });
      story.write(text, { ...page, ...(!isUsed && hidden) });
      // What a header draws lies behind every page.
      if (story.hasBackdrop) page = {};
    }
  };

  writeMargins("header");
  new Story(source).write(file.story("body"), page);
  for (const { label, author, text } of notes) {
    output.add([{ type: "noteStart", label }, { text: author ? `${author}: ` : "" }]);
    if (text) new Story(source).write(text, {});
    output.endParagraph({ isLast: true });
  }
  writeMargins("footer");
}

function notesOf(file: WordFile): { place: number; label: string; author?: string; text?: Stretch }[] {
  const authors: string[] = [];
  for (const cursor = new Cursor(file.table("authors")); cursor.left > 0; ) authors.push(cursor.text());
  return (["footnote", "endnote", "comment"] as const).flatMap((kind) => {
    const texts = file.partsOf(`${kind}s`);
    return file.stretches(`${kind}Marks`, kind === "comment" ? 30 : 2).map(({ start, data }, at) => ({
      place: start,
      label: `${noteLabels.get(kind)}${at + 1}`,
      author: kind === "comment" ? authors[data.readUInt16LE(20)] : undefined,
      text: texts[at],
    }));
  });
}

/** Word keeps those for first and even pages when they are switched off. */
function marginsOf(file: WordFile): { text: Stretch; kind: string; isUsed: boolean }[] {
  const hasEvenPages = ((file.table("settings")[0] ?? 0) & 1) === 1;
  const hasTitlePage = file.stretches("sections", 12).some(({ data }) => {
    const place = data.readUInt32LE(2);
    return place !== noProperties && isOn(changed({}, new Cursor(file.main, place).counted(2)).hasTitlePage);
  });
  return file
    .partsOf("margins")
    .slice(marginKinds.length)
    .map((text, at) => {
      const kind = marginKinds[at % marginKinds.length] ?? "";
      return { text, kind, isUsed: kind.startsWith("even") ? hasEvenPages : hasTitlePage || !kind.startsWith("first") };
    });
}

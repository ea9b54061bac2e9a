import { widthOf } from "../../../layout/geometry.ts";
import type { Content } from "../../../writer/model.ts";
import type { Annotations } from "./annotations.ts";
import type { Field } from "./fields.ts";
import { Marking } from "./marking.ts";
import type { PdfWord } from "./words.ts";

/** What follows a page: fields by their names, and comments with the words that they are about. */
export function notesOf(fields: Field[], comments: Annotations["comments"], words: PdfWord[]): Content[] {
  const said = comments.filter(({ text }) => text);
  const seen = new Marking(said.length > 0 ? words.filter(({ marks }) => !marks?.concealment) : []);
  const notes: Content[] = [
    ...fields
      .filter(({ text }) => text)
      .map(({ name, text, isChecked }) =>
        isChecked === undefined ? `${name}: ${text}` : [{ type: "checkbox" as const, isChecked }, { text: ` ${name}` }],
      ),
    ...said.map(({ label, text, boxes }) => {
      const hits = boxes.flatMap((box) => seen.under(box)).filter((hit) => widthOf(hit) > 0.3 * hit.word.size);
      const subject = hits
        .map(({ word }) => word)
        .sort((a, b) => a.order - b.order)
        .map((word) => word.text)
        .join(" ");
      return `${label}${subject && ` on “${subject}”`}: ${text}`;
    }),
  ];
  return [...new Map(notes.map((note) => [JSON.stringify(note), note])).values()];
}

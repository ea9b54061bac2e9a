import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import { drawingText, pictures, writeAttached } from "./drawings.ts";
import { Counter } from "./numbering.ts";
import { despiteDamage, Package, targetOf, targetsOf } from "./package.ts";
import { together, type Visitor } from "./xml.ts";

export async function parsePptx(input: Input, output: Output): Promise<void> {
  const zip = await Package.open(input);
  const { name, relations } = await zip.mainPart();
  const slides: string[] = [];
  await zip.visit(name, { skip: ["extLst"], open: { sldId: ({ id }) => slides.push(targetOf(relations, id)) } });

  for (const page of output.wantedPages(slides.length, "slide")) {
    output.startPage(page, `Slide ${page}`);
    await despiteDamage("The slide", output, () => writeSlide(zip, slides[page - 1] ?? "", output));
  }
}

async function writeSlide(zip: Package, name: string, output: Output): Promise<void> {
  const relations = await zip.relationsOf(name);
  await zip.visit(name, together(shapes(output), pictures(relations, output)));
  await writeAttached(zip, relations, output);
  for (const notes of targetsOf(relations, "notesSlide")) await writeAside(zip, notes, "Speaker notes", output);
  for (const comments of targetsOf(relations, "comments")) await writeAside(zip, comments, "Comments", output);
}

function shapes(output: Output): Visitor {
  let placeholder: string | undefined;
  let counter = new Counter();
  let depth = 0;
  const startShape = (): void => {
    output.endParagraph();
    [placeholder, counter] = [undefined, new Counter()];
  };
  const mark = (marker?: string): void => {
    if (/title$/i.test(placeholder ?? "") && placeholder !== "subTitle") output.heading(2);
    else if (marker) output.item(depth, marker);
    else output.endParagraph({ isLast: true });
  };
  // A body's paragraphs have bullets unless they say otherwise.
  const markByShape = (): void => mark(placeholder === "body" ? "-" : undefined);
  return together(drawingText(output), {
    skip: ["lstStyle"],
    open: {
      sp: startShape,
      graphicFrame: startShape,
      ph: ({ type = "body" }, parents) => {
        if (parents.includes("sp")) placeholder = type;
      },
      p: () => {
        depth = 0;
        markByShape();
      },
      pPr: ({ lvl }) => {
        depth = Math.min(Number(lvl) || 0, 8);
        markByShape();
      },
      buNone: () => mark(),
      buChar: () => mark("-"),
      buAutoNum: ({ startAt }) => mark(`${counter.next(depth, Number(startAt ?? 1)).at(-1)}.`),
    },
  });
}

/** Most notes pages hold only the slide's number, which is a field. */
async function writeAside(zip: Package, name: string, title: string, output: Output): Promise<void> {
  let aside = "";
  const endLine = (): string => (aside += "\n");
  await zip.visit(name, {
    skip: ["fld"],
    close: { p: endLine, br: endLine, text: endLine },
    text(text, parents) {
      if (/^(t|text)$/.test(parents.at(-1) ?? "")) aside += text;
    },
  });
  if (!aside.trim()) return;
  output.paragraph(title, 3);
  output.paragraph(aside);
}

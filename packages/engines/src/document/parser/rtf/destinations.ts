// The groups of an RTF file that are no plain text, by the word that each starts with.
import type { Inline } from "../../../writer/model.ts";
import { drawnBy, linkIn } from "../fields.ts";
import { officeMathToLatex } from "../formula/office-math.ts";
import { twipsPerInch } from "../length.ts";
import { type Look, marksOf, shown } from "../look.ts";
import type { Output } from "../output.ts";
import { XmlElement } from "../package/element.ts";
import { cropOf, type FoundPicture, loseEmbedded } from "../pictures.ts";
import { type Destination, type Group, gather, nowhere } from "./groups.ts";
import type { Header } from "./header.ts";

/** The document's text, which these add to. */
interface Body extends Destination {
  header: Header;
  output: Output;
  /** Of the open paragraph, as its writer spelt it. */
  marker: string;
  add(group: Group, inlinesIn: (look: Look) => Inline[]): void;
  addPicture(group: Group, found: FoundPicture): void;
  pictureNameAt(start: number, end: number): string;
}

type Enter = (group: Group, body: Body) => void;

const twipsPerPixel = 15;

const each = (words: string, enter: Enter): Record<string, Enter> =>
  Object.fromEntries(words.split(" ").map((word) => [word, enter]));

export const destinations = new Map<string, Enter>(
  Object.entries<Enter>({
    ...each("info nonshppict shprslt listtable xe tc nonesttables", (group) => (group.to = nowhere)),
    ...each(
      "header headerl headerr headerf footer footerl footerr footerf",
      (group) => (group.around = { isInMargin: true }),
    ),
    ...each("shptxt dptxbxtext", enterTextBox),
    ...each("listtext pntext", enterMarker),
    fonttbl(group, { header }) {
      group.to = { word: (word, value) => header.fontWord(word, value), text: (text) => header.fontText(text) };
    },
    colortbl(group, { header }) {
      group.to = { word: (word, value) => header.colourWord(word, value), text: (text) => header.colourText(text) };
    },
    stylesheet(group, { header }) {
      group.to = {
        word(word, style, inner) {
          if (word === "s") inner.layout = { style };
        },
        text: (text, { layout }) => header.nameStyle(layout.style, text),
      };
    },
    footnote: (group, body) => enterAside("Note", group, body),
    annotation: (group, body) => enterAside("Comment", group, body),
    field(group, body) {
      const field = { instruction: "", hasResult: false };
      group.around = { ...group.around, field };
      group.onEnd = () => field.hasResult || body.add(group, (look) => drawnBy(field.instruction, look, body.output));
    },
    fldinst(group, body) {
      const { field = { instruction: "" } } = group.around;
      gather(
        group,
        (text) => (field.instruction += text),
        (word, _, inner) => word === "formfield" && enterControl(inner, body),
      );
      group.to.extras = /^formfield$/;
    },
    fldrslt(group) {
      const { field, link } = group.around;
      group.around = { ...group.around, link: linkIn(field?.instruction ?? "") ?? link };
    },
    formfield: enterControl,
    pict: enterPicture,
    // Its result is only a view of it.
    object(group, { output }) {
      loseEmbedded(output);
      group.to = nowhere;
    },
    // A shape keeps its picture and its WordArt among its properties, each a name and then a value.
    sp(group, body) {
      const onEnd = (text: string): void => {
        const words = /^\s*gtextUNICODE(.*)/s.exec(text)?.[1];
        if (words) body.add(group, (look) => [shown(` ${words} `, look)]);
      };
      gather(group, onEnd, (word, _, inner) => word === "pict" && enterPicture(inner, body));
    },
    // The same text twice, the second time in Unicode.
    upr(group, body) {
      group.to = {
        extras: /^ud$/,
        word(word, _, inner) {
          if (word === "ud") inner.to = body;
        },
      };
    },
    mmath(group, body) {
      const math = new XmlElement("math");
      group.to = mathIn(math);
      group.onEnd = () =>
        body.add(group, (look) => [{ type: "formula", latex: officeMathToLatex(math), marks: marksOf(look) }]);
    },
  }),
);

function enterAside(aside: Look["aside"], group: Group, body: Body): void {
  const space = (): void => body.add(group, () => [{ text: " " }]);
  group.type = {};
  group.around = { aside };
  group.onEnd = space;
  space();
}

function enterTextBox(group: Group, body: Body): void {
  // It stands in the table that its anchor does, whatever its own paragraphs say.
  body.add(group, () => []);
  group.around = { ...group.around, isInShape: true };
}

function enterMarker(group: Group, body: Body): void {
  group.to = {
    word(word, font, inner) {
      if (word === "f") inner.type = { font };
    },
    text: (text, { type }) => (body.marker += shown(text, { symbolFont: body.header.symbolFontOf(type.font) }).text),
  };
}

/** Sends a group's words to `onEnd`, with their values. */
function gatherWords(group: Group, onEnd: (values: Map<string, number | undefined>, end: number) => void): void {
  const values = new Map<string, number | undefined>();
  group.to = { word: (word, value) => values.set(word, value) };
  group.onEnd = (end) => onEnd(values, end);
}

/** Of a form's controls, only a box has no text for its state. */
function enterControl(group: Group, body: Body): void {
  const [box, unset] = [1, 25];
  gatherWords(group, (values) => {
    const isChecked = values.get((values.get("ffres") ?? unset) === unset ? "ffdefres" : "ffres") === 1;
    if (values.get("fftype") === box)
      body.add(group, (look) => [{ type: "checkbox", isChecked, marks: marksOf(look) }]);
  });
}

function enterPicture(group: Group, body: Body): void {
  gatherWords(group, (values, end) => {
    const twips = (side: string): number =>
      values.get(`pic${side}goal`) ?? twipsPerPixel * (values.get(`pic${side}`) ?? 0);
    const inches = (side: string, axis: string): number | undefined =>
      ((twips(side) / twipsPerInch) * (values.get(`picscale${axis}`) ?? 100)) / 100 || undefined;
    const cutOff = (side: string): number =>
      (values.get(`piccrop${side.charAt(0)}`) ?? 0) / twips(side === "left" || side === "right" ? "w" : "h") || 0;
    body.addPicture(group, {
      name: body.pictureNameAt(group.start, end),
      crop: cropOf(cutOff),
      width: inches("w", "x"),
      height: inches("h", "y"),
      isInMargin: group.around.isInMargin,
    });
  });
}

/** An equation's groups are named as Word's elements are, after an `m`. This builds those elements. */
function mathIn(element: XmlElement): Destination {
  return {
    extras: /^m/,
    text: (text) => element.append(text),
    word(word, value, group, isFirst) {
      if (!isFirst || !word.startsWith("m") || value !== undefined) return;
      const child = new XmlElement(word.slice(1));
      element.append(child);
      group.to = word === "mmathPict" ? nowhere : mathIn(child);
    },
  };
}

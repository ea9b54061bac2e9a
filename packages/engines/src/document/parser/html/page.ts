import { type ChildNode, type Element, isTag, isText } from "domhandler";
import { marksOf, shown } from "../look.ts";
import { spell } from "../numbering.ts";
import type { Output } from "../output.ts";
import { loseEmbedded, writePicture } from "../pictures.ts";
import type { Cascade, Declared, Side } from "./cascade.ts";
import { controlIn, formulaIn, holdsFile, pictureIn } from "./embedded.ts";
import { Icons } from "./icons.ts";
import { generatedBy, labelOf, levelOf } from "./implied.ts";
import { lookOf, type Style, styleOf } from "./style.ts";
import { childrenOf, unseen } from "./tree.ts";

const blocks = new Set(
  `address article aside blockquote body center dd details dialog div dl dt fieldset figcaption figure footer form header
  hgroup hr legend main menu nav ol p pre section summary text textarea title ul`.split(/\s+/),
);
const bullets = /^(?:disc|circle|square|none|url\(.*|["'].*)$/i;
/** How the editors of Gmail and Apple Mail indent their writer's own words. */
const indent = /margin:\s*(?:0(?:px)? ){3}40px;\s*border:\s*(?:medium|none)/;

/** What a page refers to, where that can be had. */
export interface Resources {
  sheetAt(address: string): string | undefined;
  /** Empty for one that cannot. */
  pictureNameAt(address: string): string;
}

/** Writes the elements of a page as its styles show them. */
export class Page {
  readonly #resources: Resources;
  readonly #cascade: Cascade;
  readonly #output: Output;
  readonly #lists: { next: number; step: number }[] = [];
  readonly #icons: Icons;
  #endsInSpace = true;
  /** Grows with all that is written, but for spaces and icon fonts' glyphs. */
  #writtenCount = 0;

  constructor(cascade: Cascade, output: Output, resources: Resources) {
    this.#resources = resources;
    this.#cascade = cascade;
    this.#output = output;
    this.#icons = new Icons(output);
  }

  /** With `areBoxes` the elements stand apart, though no space is written between them. */
  write(nodes: ChildNode[], outer: Style, areBoxes = false): void {
    for (const node of nodes) {
      if (isText(node)) this.#writeText(node.data, outer);
      else if (isTag(node) && (!unseen.has(node.name) || holdsFile(node))) {
        const css = this.#cascade.declaredFor(node);
        const style = styleOf(node, css, outer);
        if (this.#writeLeaf(node, style, css)) continue;
        const end = this.#start(node, style, css);
        const isBox = areBoxes || node.name === "button";
        if (isBox) this.#writeText(" ", outer);
        this.#writeContent(node, style, css);
        if (isBox) this.#writeText(" ", outer);
        end?.();
      }
    }
  }

  #writeContent(element: Element, style: Style, css: Declared | undefined): void {
    const [before, endIcon] = [this.#writtenCount, this.#icons.start(element, style)];
    this.#describe(levelOf(element), style);
    this.#writeSide(element, "before", style);
    this.write(childrenOf(element), style, /flex|grid/.test(css?.get("display") ?? ""));
    this.#writeSide(element, "after", style);
    if (this.#writtenCount === before) this.#describe(labelOf(element, style), style);
    const sign = this.#writtenCount === before ? endIcon() : undefined;
    if (!sign) return;
    this.#writeText(` ${sign} `, style);
    // A sign is only a guess, so a label on what holds it is still written.
    this.#writtenCount = before;
  }

  #describe(description: string | undefined, style: Style): void {
    if (!description) return;
    writePicture({ name: "", description, isDecorative: true }, lookOf(style), this.#output);
    this.#writtenCount++;
  }

  #writeSide(element: Element, side: Side, style: Style): void {
    const generated = generatedBy(this.#cascade.declaredFor(element, side), element, style);
    if (generated) this.#writeText(...generated);
  }

  #writeText(text: string, style: Style): void {
    const spaced = style.keepsLines ? text : text.replace(/\s+/g, " ");
    const kept = this.#endsInSpace && !style.keepsLines ? spaced.trimStart() : spaced;
    if (kept) this.#output.add([shown(kept, lookOf(style))]);
    if (/[^\s\p{Co}]/u.test(kept)) this.#writtenCount++;
    this.#endsInSpace = spaced.endsWith(" ");
  }

  /** For the elements that are written as a whole. */
  #writeLeaf(element: Element, style: Style, css: Declared | undefined): boolean {
    const [output, look] = [this.#output, lookOf(style)];
    const { name } = element;
    const code = name === "pre" ? this.#codeIn(element, style) : undefined;
    if (code !== undefined) output.code(code);
    else if (name === "br") output.text("\n", marksOf(look));
    else if (name === "img" || name === "image")
      writePicture(pictureIn(element, css, this.#resources.pictureNameAt), look, output);
    else if (name === "input") output.add(controlIn(element, look));
    else if (name === "math") output.add([formulaIn(element, look)]);
    else if (holdsFile(element)) {
      if (!marksOf(look)?.concealment) loseEmbedded(output);
    } else return false;
    this.#endsInSpace = name === "br";
    this.#writtenCount++;
    return true;
  }

  /** Nothing where some of it is struck, raised or concealed, which a fence could not show. */
  #codeIn(element: Element, style: Style): string | undefined {
    if (marksOf({ ...lookOf(style), isCode: false, link: undefined })) return undefined;
    const pieces = element.children.map((node) => {
      if (!isTag(node) || unseen.has(node.name)) return isText(node) ? node.data : "";
      return node.name === "br" ? "\n" : this.#codeIn(node, styleOf(node, this.#cascade.declaredFor(node), style));
    });
    return pieces.includes(undefined) ? undefined : pieces.join("");
  }

  /** Starts an element, and gives what ends it. */
  #start({ name, attribs, children }: Element, style: Style, css: Declared | undefined): (() => void) | undefined {
    const output = this.#output;
    const span = (value: string | undefined): number => Number.parseInt(value ?? "1", 10);
    if (name === "pre" || name === "textarea") style.keepsLines = true;
    switch (name) {
      case "table":
        output.startTable();
        return () => output.endTable();
      case "tr":
      case "caption":
        return () => output.endRow();
      case "td":
      case "th":
        return () =>
          output.endCell({
            columnSpan: span(attribs.colspan),
            rowSpan: span(attribs.rowspan) || (attribs.rowspan === "0" ? Infinity : 1),
          });
      case "ol":
      case "ul": {
        const isReversed = attribs.reversed !== undefined;
        const first = isReversed ? children.filter((child) => isTag(child) && child.name === "li").length : 1;
        output.endParagraph({ isLast: true });
        this.#lists.push({ next: Number.parseInt(attribs.start ?? `${first}`, 10) || 0, step: isReversed ? -1 : 1 });
        return () => this.#lists.pop();
      }
      case "li":
        return this.#startMarked(() =>
          output.item(this.#lists.length - 1, this.#nextMarker(attribs.value, attribs.type ?? style.listFormat)),
        );
      case "option":
        return this.#startMarked(() => {
          output.item(0);
          output.add([{ type: "checkbox", isChecked: attribs.selected !== undefined }, { text: " " }]);
        });
      case "blockquote":
        if (indent.test(attribs.style ?? "")) break;
        output.startQuote();
        return () => output.endQuote();
      case "q":
      case "rt":
        this.#writeText(name === "q" ? "“" : "(", style);
        return () => this.#writeText(name === "q" ? "”" : ")", style);
    }
    if (/^h[1-6]$/.test(name)) return this.#startMarked(() => output.heading(Number(name[1])));
    const display = css?.get("display");
    if (!blocks.has(name) && !/^(?:block|flex|grid|list-item|table)/.test(display ?? "")) return undefined;
    output.endParagraph();
    return () => output.endParagraph();
  }

  #startMarked(mark: () => void): () => void {
    this.#output.endParagraph({ isLast: true });
    mark();
    this.#endsInSpace = true;
    return () => this.#output.endParagraph({ isLast: true });
  }

  #nextMarker(value = "", format = "disc"): string | undefined {
    const list = this.#lists.at(-1);
    if (!list || bullets.test(format)) return undefined;
    const count = /^-?\d+$/.test(value) ? Number(value) : list.next;
    list.next = count + list.step;
    return `${spell(count, format)}.`;
  }
}

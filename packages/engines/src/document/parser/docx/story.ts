import type { Host } from "../drawing/graphics.ts";
import { chosen } from "../drawing/text.ts";
import { inserted, type Look, struck } from "../look.ts";
import type { XmlElement } from "../package/element.ts";
import type { Lists } from "./lists.ts";
import { Runs } from "./runs.ts";
import { lookOf, roleOf, type Styles, shadingOf } from "./styles.ts";
import { writeTable } from "./tables.ts";

export interface WordPart extends Host {
  styles: Styles;
  lists: Lists;
}

const changes = new Map(Object.entries({ ins: inserted, moveTo: inserted, del: struck, moveFrom: struck }));

/** The paragraphs and tables of a body, a header or some notes. */
export class Story {
  /** Whether something is drawn on this page that text may lie over, so that its ground is not known. */
  hasBackdrop = false;
  readonly #in: WordPart;
  readonly #runs: Runs;
  /** What the open paragraph holds and cannot have in its line: text boxes, charts. */
  #deferred: (() => void)[] = [];

  constructor(part: WordPart) {
    this.#in = part;
    const defer = (write: () => void): void => void this.#deferred.push(write);
    const writeTextBox = (box: XmlElement, look: Look): void =>
      this.write(box.children, { ...part.styles.defaults, ...look });
    this.#runs = new Runs({ ...part, defer, writeTextBox }, part.styles, changes);
  }

  write(blocks: Iterable<XmlElement>, look: Look): void {
    for (const block of blocks) {
      if (block.name === "p") this.#writeParagraph(block, look);
      else if (block.name === "tbl")
        writeTable(block, this.#in, look, (cell, inner) => this.write(cell.stream(), inner));
      else if (block.name === "AlternateContent") this.write(chosen(block).children, look);
      else if (block.name.startsWith("oMath")) this.#writeParagraph(block, look, [block]);
      else if (!block.name.endsWith("Pr")) this.write(block.stream(), { ...look, ...changes.get(block.name) });
    }
  }

  #writeParagraph(paragraph: XmlElement, outer: Look, content = paragraph.children): void {
    const { styles, lists, output } = this.#in;
    const own = paragraph.child("pPr");
    const style = styles.get(own?.child("pStyle")?.get("val"));
    const role = { ...style.role, ...roleOf(own) };
    const mark = own?.child("rPr");
    // A paragraph that is deleted or hidden takes no number from those after it.
    const isGone =
      role.list && (mark?.child("del") ?? mark?.child("moveFrom") ?? { ...style.look, ...lookOf(mark) }.concealment);
    const marker = isGone ? undefined : lists.nextMarker(role);
    if (role.headingLevel) output.heading(role.headingLevel, marker);
    else if (marker || isGone) output.item(role.depth ?? 0, marker);

    const drawn = content.flatMap((run) =>
      run.name === "r" ? run.children.filter(({ name }) => name !== "t" && name !== "rPr") : [],
    );
    if (drawn.some(startsPage)) this.hasBackdrop = false;
    this.hasBackdrop ||= drawn.some(isBackdrop);
    const look = { ...outer, ...(this.hasBackdrop && { ground: undefined }), ...style.look, ...shadingOf(own) };
    // A change or a hidden frame around the paragraph holds whatever its style says.
    this.#runs.write(content, look, {
      isStruck: outer.isStruck,
      isInserted: outer.isInserted,
      concealment: outer.concealment,
    });
    output.endParagraph({ isLast: true });
    for (const write of this.#deferred.splice(0)) write();
  }
}

function startsPage(element: XmlElement): boolean {
  return element.name === "lastRenderedPageBreak" || (element.name === "br" && element.get("type") === "page");
}

function isBackdrop(element: XmlElement): boolean {
  const anchor = element.find("anchor");
  if (anchor) return anchor.flag("behindDoc") === true;
  return (
    element.name === "pict" &&
    element.children.some((shape) => /z-index:\s*-/.test(shape.get("style") ?? "") && !shape.child("textpath"))
  );
}

import type { OldShape } from "../compound/old-shape.ts";
import { writeRows } from "../edged-rows.ts";
import { type Look, shown } from "../look.ts";
import { type List, nextMarker } from "../word-lists.ts";
import type { Stretch } from "./file.ts";
import { isOn, shadingOf } from "./properties.ts";
import { Runs, type Source } from "./runs.ts";
import { rowsOf, tableDepthOf } from "./tables.ts";
import type { Paragraph, Text } from "./text.ts";

export interface StorySource extends Source {
  text: Text;
  lists: List[];
  /** Each is taken out once it has been written. */
  boxes: (Stretch | undefined)[];
}

const maxTableDepth = 100;

/** The paragraphs and tables of a body, a header or a note. */
export class Story {
  /** Whether something is drawn that text may lie over, so that its ground is not known. */
  hasBackdrop = false;
  readonly #in: StorySource;
  readonly #runs: Runs;
  #deferred: [OldShape, Look][] = [];

  constructor(source: StorySource) {
    this.#in = source;
    this.#runs = new Runs(source, this);
  }

  write(stretch: { start: number; end: number }, look: Look): void {
    this.#writeBlocks(this.#in.text.paragraphs(stretch), look, 0);
  }

  defer(shape: OldShape, look: Look): void {
    this.#deferred.push([shape, look]);
  }

  #writeBlocks(paragraphs: Iterable<Paragraph>, look: Look, depth: number): void {
    const table: Paragraph[] = [];
    const endTable = (): void => {
      if (table.length === 0) return;
      const rows = rowsOf(table.splice(0), depth + 1, (content, cell) =>
        this.#writeBlocks(content, { ...look, ...cell }, depth + 1),
      );
      writeRows(rows, this.#in.output);
    };
    for (const paragraph of paragraphs) {
      if (Math.min(tableDepthOf(paragraph), maxTableDepth) > depth) table.push(paragraph);
      else {
        endTable();
        this.#writeParagraph(paragraph, look);
      }
    }
    endTable();
  }

  #writeParagraph({ runs, properties }: Paragraph, outer: Look): void {
    const { styles, lists, output } = this.#in;
    const { isDeleted, isHidden } = styles.ofRun(properties, runs.at(-1)?.changes ?? []);
    const [list, depth = 0] = [lists[Math.abs(properties.list?.readInt16LE() ?? 0) - 1], properties.depth?.[0]];
    // A paragraph that is deleted or hidden takes no number from those after it.
    const isGone = list && (isOn(isDeleted) || isOn(isHidden));
    const marker = list && !isGone ? nextMarker(list, depth) : undefined;
    // Level 9 is body text.
    const headingLevel = ((properties.outlineLevel?.[0] ?? 9) + 1) % 10;
    if (headingLevel) output.heading(headingLevel, marker);
    else if (marker || isGone) output.item(depth, marker);

    const shading = shadingOf(properties.shading, properties.oldShading);
    for (const run of runs)
      this.#runs.write(run, properties, { ...outer, ...(this.hasBackdrop && { ground: undefined }), ...shading });
    output.endParagraph({ isLast: true });
    for (const [shape, look] of this.#deferred.splice(0)) this.#writeShape(shape, look);
  }

  #writeShape(shape: OldShape, look: Look): void {
    const { boxes, output } = this.#in;
    const [words, number] = [shape.text("wordArt"), ((shape.number("textBox") ?? 0) >>> 16) - 1];
    if (words) output.paragraph([shown(words, look)]);
    // Linked boxes share one text.
    const box = boxes[number];
    if (!box) return;
    boxes[number] = undefined;
    new Story(this.#in).write(box, look);
  }
}

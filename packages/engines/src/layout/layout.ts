import { regionsOf } from "./columns.ts";
import { meets, turned } from "./geometry.ts";
import { type Line, linesOf, linesOfWords, wordsOf } from "./lines.ts";
import type { Block, Box, Figure, Page, Word } from "./page.ts";
import { paragraphsOf, settingOf } from "./paragraphs.ts";
import { runsOf } from "./runs.ts";
import { type Span, spansOf } from "./spans.ts";
import { alignedTablesOf, type Found } from "./tables/aligned.ts";
import { blockOfTable } from "./tables/cell-text.ts";
import { maxFurnitureLines, rowsGoingOn, withHeadOf } from "./tables/continuation.ts";
import { declaredTablesOf } from "./tables/declared.ts";
import { type Grid, gridsOf } from "./tables/grids.ts";
import { ruledTableOf } from "./tables/ruled.ts";
import { type Ruling, rulingOf } from "./tables/rules.ts";
import { type Table, wordCountOf } from "./tables/table.ts";
import { emOf, overlaysOf, withHeadingsUpright } from "./turned-text.ts";
import { withTypedLines } from "./typed-lines.ts";
import { Wrapping } from "./wrapping.ts";

/** Something found, and how far down its column it starts. */
type Item = { at: number } & ({ block: Block } | { table: Table });

/** Finds the headings, paragraphs, lists and tables of one document's pages, which it must be given in order. */
export class Layout {
  readonly #wrapping = new Wrapping();
  /** How many characters of each size there have been. The commonest is that of body text. */
  readonly #sizes = new Map<number, number>();
  #commonestSize = 0;
  /** The table that the last page ended with. */
  #openTable?: Table;

  /** In the order of reading. Text that runs another way than most, such as a note up the margin, comes last. */
  blocksOf(page: Page): Block[] {
    const em = emOf(page.words);
    const overlays = overlaysOf(page.words, em);
    let words = overlays.size > 0 ? page.words.filter((word) => !overlays.has(word)) : page.words;
    this.#learnFrom(words);
    const before = this.#openTable;
    const directions: Item[][] = [];
    do {
      const isMain = directions.length === 0;
      const { items, others } = this.#read(
        { ...page, words, figures: isMain ? page.figures : [] },
        em,
        isMain ? before : undefined,
      );
      directions.push(items);
      words = others;
    } while (words.length > 0);

    const [main = []] = directions;
    const first = main.slice(0, maxFurnitureLines + 1).find((item) => "table" in item || item.block.type === "heading");
    if (before && first && "table" in first) first.table = withHeadOf(before, first.table);
    this.#openTable = main.slice(-maxFurnitureLines - 1).findLast((item) => "table" in item)?.table;

    const stamps = [...Map.groupBy(overlays, ({ angle }) => angle).values()].flatMap(linesOfWords);
    return [
      ...directions.flat().map((item) => ("table" in item ? blockOfTable(item.table, this.#wrapping) : item.block)),
      ...stamps.map((line): Block => ({ type: "paragraph", runs: runsOf(wordsOf(line)), words: wordsOf(line) })),
    ];
  }

  #learnFrom(words: readonly Word[]): void {
    this.#wrapping.learnFrom(words);
    for (const word of words) {
      const size = Math.round(word.size * 2) / 2;
      const count = (this.#sizes.get(size) ?? 0) + word.text.length;
      this.#sizes.set(size, count);
      if (size !== this.#commonestSize && count > (this.#sizes.get(this.#commonestSize) ?? 0))
        this.#commonestSize = size;
    }
  }

  /** Reads the words that run the commonest way, and gives back the others. */
  #read(page: Page, em: number, before?: Table): { items: Item[]; others: Word[] } {
    const angle = mainAngleOf(page.words);
    const upright = <Turned extends Box>(boxes: Turned[] = []): Turned[] => boxes.map((box) => turned(box, angle));
    const typed = withTypedLines(page.words.filter((word) => word.angle === angle));
    const drawn = angle % 90 === 0 ? page : undefined;
    const ruling = rulingOf(
      [...upright(drawn?.rules), ...typed.rules],
      upright(drawn?.fills),
      upright(drawn?.drawings),
      em,
    );

    let words = [...typed.words, ...page.words.filter((word) => word.angle !== angle)];
    const floats: (Table | Figure)[] = upright(page.figures);
    const take = (table: Table | undefined): void => {
      if (!table) return;
      const taken = new Set(table.cells.flatMap((cell) => cell.words));
      words = words.filter((word) => !taken.has(word));
      floats.push(table);
    };
    const ruled = (grid: Grid): Table | undefined => ruledTableOf(grid, words, angle, ruling);
    const grids = gridsOf(ruling);
    for (const table of declaredTablesOf(words, angle)) {
      // A grid that holds more words shows that the tags leave some out.
      const drawn = grids.filter((grid) => meets(grid, table)).map(ruled)[0];
      take(drawn && wordCountOf(drawn) > wordCountOf(table) ? drawn : table);
    }
    for (const grid of grids) take(ruled(grid));

    words = withHeadingsUpright(words, angle);
    const places = new Map(floats.map((float) => [placeOf(float, em), float]));
    const spans = [...spansOf(words.filter((word) => word.angle === angle)), ...places.keys()];
    const items = regionsOf(spans).flatMap((region, index) => {
      const own = region.flatMap((span) => places.get(span) ?? []);
      const lines = linesOf(region.filter((span) => !places.has(span)));
      return this.#readColumn(lines, own, ruling, index === 0 ? before : undefined);
    });
    return { items, others: words.filter((word) => word.angle !== angle) };
  }

  #readColumn(lines: Line[], floats: (Table | Figure)[], ruling: Ruling, before?: Table): Item[] {
    // A title page has no body text to go by.
    const isKnown = (this.#sizes.get(this.#commonestSize) ?? 0) > 100;
    // Pixels have no points.
    const isScan = lines[0]?.spans[0]?.words[0]?.isScanned;
    const setting = settingOf(
      lines,
      isKnown || isScan ? this.#commonestSize : Math.min(this.#commonestSize, 14),
      this.#wrapping,
    );
    const goingOn = before && rowsGoingOn(before, lines, ruling);
    const skipped = goingOn?.end ?? 0;
    const later = alignedTablesOf(lines.slice(skipped), ruling).map(
      ({ table, start, end }): Found => ({ table, start: start + skipped, end: end + skipped }),
    );

    const items: Item[] = floats.map((float) =>
      "cells" in float
        ? { at: float.top, table: float }
        : { at: float.top, block: { type: "figure", picture: float.picture } },
    );
    let next = 0;
    for (const { table, start, end } of goingOn ? [goingOn, ...later] : later) {
      items.push(...paragraphsOf(lines.slice(next, start), setting), { at: (lines[start] as Line).baseline, table });
      next = end;
    }
    return items.concat(paragraphsOf(lines.slice(next), setting)).sort((a, b) => a.at - b.at);
  }
}

function mainAngleOf(words: readonly Word[]): number {
  const first = words[0]?.angle ?? 0;
  if (words.every(({ angle }) => angle === first)) return first;
  const lengths = new Map<number, number>();
  for (const { angle, text } of words) lengths.set(angle, (lengths.get(angle) ?? 0) + text.length);
  return [...lengths].reduce((a, b) => (b[1] > a[1] ? b : a))[0];
}

/** Stands for a table or a picture while the page is cut into columns. */
function placeOf(float: Table | Figure, em: number): Span {
  const order = "cells" in float ? (float.cells[0]?.words[0]?.order ?? 0) : 0;
  return { words: [], left: float.left, right: float.right, baseline: float.top, size: em, length: 0, order };
}

import { middleOf, overlapOf, rankOf, splitWhere, turned } from "../../../layout/geometry.ts";
import type { Box, Range } from "../../../layout/page.ts";
import type { Marks } from "../../../writer/model.ts";
import type { PdfWord } from "./words.ts";

/** A word, and the stretch of its line that something lies on. */
export interface Hit extends Range {
  word: PdfWord;
}

/** Finds a page's words by their places, and marks the characters that something lies on. */
export class Marking {
  readonly words: readonly PdfWord[];
  readonly #directions: { angle: number; words: PdfWord[]; middles: number[] }[];
  readonly #marked = new Map<PdfWord, (Range & { marks: Marks })[]>();

  constructor(words: readonly PdfWord[]) {
    this.words = words;
    this.#directions = [...Map.groupBy(words, ({ angle }) => angle)].map(([angle, alike]) => {
      alike.sort((a, b) => middleOf(a) - middleOf(b));
      return { angle, words: alike, middles: alike.map(middleOf) };
    });
  }

  /** The words whose middles pass through a box, or within `reach` points of it. */
  under(box: Box, reach = 0): (Hit & { box: Box })[] {
    const hits: (Hit & { box: Box })[] = [];
    for (const { angle, words, middles } of this.#directions) {
      const own = turned(box, angle);
      for (let index = rankOf(own.top - reach, middles); (middles[index] ?? Infinity) <= own.bottom + reach; index++) {
        const word = words[index] as PdfWord;
        if (overlapOf(word, own) > 0)
          hits.push({ word, box: own, left: Math.max(word.left, own.left), right: Math.min(word.right, own.right) });
      }
    }
    return hits;
  }

  mark({ word, left, right }: Hit, marks: Marks): void {
    this.#marked.set(word, [...(this.#marked.get(word) ?? []), { left, right, marks }]);
  }

  /** All words, each cut where its marks change. */
  finish(): PdfWord[] {
    return this.#marked.size === 0 ? [...this.words] : this.words.flatMap((word) => this.#partsOf(word));
  }

  #partsOf(word: PdfWord): PdfWord | PdfWord[] {
    const stretches = this.#marked.get(word);
    if (!stretches) return word;
    const units = word.ends.length > 0 ? word.text.split("") : [word.text];
    let left = word.left;
    const characters = units.map((text, index) => {
      const right = index === units.length - 1 ? word.right : (word.ends[index] as number);
      // The letters of a ligature share its place.
      if (index > 0 && right > (word.ends[index - 1] as number)) left = word.ends[index - 1] as number;
      const centre = (left + right) / 2;
      // A word that cannot be cut is blacked out whole.
      const isOn = (stretch: (typeof stretches)[0]): boolean =>
        (stretch.left <= centre && centre <= stretch.right) ||
        (units.length === 1 && stretch.marks.concealment === "redacted");
      return { text, left, right, on: stretches.filter(isOn) };
    });
    const parts = splitWhere(
      characters,
      ({ on }, before) => on.length !== before.on.length || on.some((stretch, at) => stretch !== before.on[at]),
    );
    return parts.map((part, index) => {
      const { left, on } = part[0] as (typeof part)[0];
      const marks = on.length > 1 ? Object.assign({}, ...on.map((stretch) => stretch.marks)) : on[0]?.marks;
      return {
        ...word,
        text: part.map(({ text }) => text).join(""),
        left,
        right: part.at(-1)?.right ?? left,
        isSpaced: index === 0 && word.isSpaced,
        marks,
      };
    });
  }
}

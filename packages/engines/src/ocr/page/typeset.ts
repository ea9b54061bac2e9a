import { isRightToLeft } from "../../layout/direction.ts";
import { widthOf } from "../../layout/geometry.ts";
import type { Word } from "../../layout/page.ts";
import type { Line } from "../region.ts";
import { median, sum } from "../statistics.ts";
import type { Measured } from "./measure.ts";

/** Sizes that differ by less than this factor are taken for one. */
const sizeStep = 1.28;
/** In ems. A cell that is centred beside two lines is further from both. */
const maxStagger = 0.33;

/** The size of most of the print. */
export function emOf(lines: readonly Pick<Measured, "size" | "line">[]): number {
  const sizes = lines.flatMap(({ size, line }) => Array<number>(Math.min(line.text.length, 20)).fill(size));
  return sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 1;
}

/**
 * Words as a PDF would give them: with a few sizes of type, and with one baseline for a row. The layout takes any
 * difference for meant, and a measure's is not.
 */
export function typeset(lines: readonly Measured[]): Map<Word, Line> {
  const em = emOf(lines);
  const pitch = median(lines.filter(({ line }) => line.text.length > 3).map(pitchOf));
  const words = new Map<Word, Line>();
  let order = 0;
  for (const alike of Map.groupBy(lines, ({ angle }) => angle).values()) {
    for (const row of rowsOf(alike.map((line) => ({ ...line, size: sizeOf(line, em, pitch) })))) {
      const { baseline } = row.reduce((a, b) => (b.line.text.length > a.line.text.length ? b : a));
      let before: Word | undefined;
      for (const { line, size, angle, words: own } of row) {
        for (const word of own) {
          // Forms and tills set their colons under each other, away from the labels that they end.
          const isColon = word.text === ":" && !(before && isRightToLeft(before.text));
          if (isColon && before && (word === own[0] || word.left - before.right > size)) before.text += ":";
          else if (!isColon || before || own.length > 1) {
            // A reader's boxes may touch where it read a space.
            const left = Math.min(Math.max(word.left, (before?.right ?? -Infinity) + size / 5), word.right - 1);
            before = { ...word, left, baseline, size, angle, order: order++, isScanned: true };
            words.set(before, line);
          }
        }
      }
    }
  }
  return words;
}

/** The width of a line for each of its characters. */
function pitchOf({ words }: Measured): number {
  return sum(words.map(widthOf)) / sum(words.map(({ text }) => text.length));
}

function sizeOf(measured: Measured, em: number, pitch: number): number {
  const { size, line } = measured;
  const isTelling = (line.text.match(/[\p{L}\p{N}]/gu)?.length ?? 0) > 3;
  const steps = Math.log(size / em) / Math.log(sizeStep);
  // A line that touches the next seems taller, but no wider.
  if (steps > 0 && pitchOf(measured) < 1.12 * pitch) return em;
  return Math.abs(steps) < (isTelling ? 1 : 2) || (steps < 0 && !isTelling) ? em : em * sizeStep ** Math.round(steps);
}

/** A line joins the row that comes nearest to it, so that a row is followed where the paper bends. */
function rowsOf(lines: Measured[]): Measured[][] {
  const rows: Measured[][] = [];
  const leftOf = ({ words }: Measured): number => words[0]?.left ?? 0;
  for (const line of lines.sort((a, b) => leftOf(a) - leftOf(b))) {
    let [nearest, least]: [Measured[] | undefined, number] = [undefined, maxStagger];
    for (const row of rows) {
      const last = row.at(-1) as Measured;
      const stagger = Math.abs(last.baseline - line.baseline) / Math.min(last.size, line.size);
      if (stagger < least && (last.words.at(-1)?.right ?? 0) < leftOf(line) + line.size)
        [nearest, least] = [row, stagger];
    }
    if (nearest) nearest.push(line);
    else rows.push([line]);
  }
  return rows.sort(([a], [b]) => (a as Measured).baseline - (b as Measured).baseline);
}

import { isMostlyRightToLeft } from "../direction.ts";
import { bullet, linesOfWords, wordsOf } from "../lines.ts";
import type { Block, Run, Word } from "../page.ts";
import { runsOf, textOf } from "../runs.ts";
import { leader } from "../typed-lines.ts";
import type { Wrapping } from "../wrapping.ts";
import { redNegativesOf } from "./red-signs.ts";
import type { Table } from "./table.ts";

export function blockOfTable({ cells: found, columns, isContinued }: Table, wrapping: Wrapping): Block {
  const negatives = redNegativesOf(found);
  const cells = found.map((cell) => {
    const { row, column, rowSpan, columnSpan } = cell;
    const runs = runsOfCell(cell.words, wrapping);
    return { row, column, rowSpan, columnSpan, runs: negatives.has(cell) ? [{ text: "-" }, ...runs] : runs };
  });
  if (isMostlyRightToLeft(cells.map(({ runs }) => textOf(runs)).join(""))) {
    for (const cell of cells) cell.column = columns.length - cell.column - cell.columnSpan;
    cells.sort((a, b) => a.row - b.row || a.column - b.column);
  }
  const words = found.flatMap((cell) => cell.words);
  return {
    type: "table",
    cells,
    words,
    keptColumns: isContinued ? columns.length : 0,
    hasRedSigns: negatives.size > 0,
  };
}

function runsOfCell(words: Word[], wrapping: Wrapping): Run[] {
  if (words.length === 1) return runsOf(words);
  const runs: Run[] = [];
  for (const alike of Map.groupBy(
    words.filter(({ text }) => text !== leader),
    ({ angle }) => angle,
  ).values()) {
    for (const line of linesOfWords(alike)) {
      const own = runsOf(wordsOf(line));
      // Two figures above each other must not read as one with a space in it.
      const areFigures = /^\P{L}*\d$/u.test(textOf(runs)) && /^\d\P{L}*$/u.test(textOf(own));
      wrapping.join(runs, own, !areFigures && !bullet.test(textOf(own)));
    }
  }
  return runs;
}

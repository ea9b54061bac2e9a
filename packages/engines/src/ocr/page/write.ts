import type { Pixels } from "@mediabus/media/image/pixels";
import { centreOf, encloses, grown, holds, splitWhere } from "../../layout/geometry.ts";
import { Layout } from "../../layout/layout.ts";
import { linesOfWords, wordsOf } from "../../layout/lines.ts";
import type { Box, Page, Word } from "../../layout/page.ts";
import { runsOf, textOf } from "../../layout/runs.ts";
import { writeBlock } from "../../layout/write.ts";
import type { Writer } from "../../writer/writer.ts";
import { withDoubtMarks } from "../doubts.ts";
import { markdownOf } from "../markdown.ts";
import { boundsOf, type Line } from "../region.ts";
import type { Scan } from "../scan.ts";
import { type Bubble, bubblesIn } from "./bubbles.ts";
import { type Measured, measured } from "./measure.ts";
import { emOf, typeset } from "./typeset.ts";

/** A picture's print as Markdown, and its lines in the order that they are written in. */
export function written(
  lines: readonly Line[],
  { sheet, survey }: Scan,
  pixels: Pixels,
  layout = new Layout(),
): { text: string; lines: Line[] } {
  const all = lines.map((line) => {
    const region = sheet.place(line.region);
    return measured(line, region, survey.blots.near(boundsOf(region)));
  });
  const em = emOf(all);
  const isPrint = (box: Box): boolean => all.some((line) => encloses(grown(line.box, 0.2 * em), box));
  const drawn = {
    rules: survey.straights.filter((straight) => !isPrint(straight)),
    drawings: survey.drawings.filter((drawing) => !isPrint(drawing)),
  };

  const words: Word[] = [];
  const linesByWord = new Map<Word, Line>();
  const wordsIn = (some: Measured[]): Word[] =>
    [...typeset(some)].map(([word, line]) => linesByWord.set(word, line) && word);
  const text = markdownOf((writer) => {
    for (const turns of splitWhere(turnsOf(all, sheet, pixels, em), (turn, before) => !turn.side || !before.side)) {
      const [first] = turns;
      if (!first?.side) words.push(...writePage({ ...drawn, words: wordsIn(first?.lines ?? []) }, layout, writer));
      else
        words.push(
          ...writeChat(
            turns.map(({ side, lines }) => ({ side, words: wordsIn(lines) })),
            writer,
          ),
        );
    }
  });
  return { text, lines: [...new Set(words.flatMap((word) => linesByWord.get(word) ?? []))] };
}

/** A bubble's lines, or those between two bubbles. What is no chat is one turn with no side. */
function turnsOf(
  all: Measured[],
  sheet: Scan["sheet"],
  pixels: Pixels,
  em: number,
): { side?: Bubble["side"]; lines: Measured[] }[] {
  const scale = pixels.width / sheet.width;
  const inPicture = ({ box: { left, right, top, bottom } }: Measured): Box => ({
    left: left * scale,
    right: right * scale,
    top: top * scale,
    bottom: bottom * scale,
  });
  const bubbles = sheet.isSquare ? bubblesIn(pixels, all.map(inPicture), em * scale) : [];
  if (bubbles.length === 0) return [{ lines: all }];
  const placed = all.map((line) => {
    const box = inPicture(line);
    const bubble = bubbles.find((bubble) => holds(bubble, centreOf(box), (box.top + box.bottom) / 2));
    return { line, bubble, top: (bubble ?? box).top };
  });
  return splitWhere(
    placed.sort((a, b) => a.top - b.top),
    (one, before) => one.bubble !== before.bubble,
  ).map((turn) => ({
    side: turn[0]?.bubble?.side,
    lines: turn.map(({ line }) => line),
  }));
}

function writePage(page: Page, layout: Layout, writer: Writer): Word[] {
  return layout.blocksOf(page).flatMap((block) => {
    if (block.type === "figure") return [];
    for (const part of block.type === "table" ? block.cells : [block]) part.runs = withDoubtMarks(part.runs);
    writeBlock(block, writer);
    return block.words;
  });
}

function writeChat(turns: { side?: string; words: Word[] }[], writer: Writer): Word[] {
  const said = (words: Word[]): string =>
    linesOfWords(words)
      .map((line) => textOf(withDoubtMarks(runsOf(wordsOf(line)))))
      .join(" ");
  writer.paragraph(turns.map(({ side, words }) => `${side}: ${said(words)}`).join("\n"));
  return turns.flatMap(({ words }) => words);
}

import { splitWhere } from "../../layout/geometry.ts";
import type { Text, Word } from "../region.ts";
import { sum } from "../statistics.ts";

/** What the recogniser sees at one of its steps along a line. */
export interface Step {
  /** Empty between characters. */
  character: string;
  probability: number;
  /** How likely it is to be a space. */
  space: number;
}

/** In line heights. PP-OCR passes over letters that it does not know, which leaves a longer gap than any space. */
const skippedFrom = 2.2;
/** Or it takes them for the Latin and Greek ones that they resemble. Of Greek itself it lacks the accents. */
const greekInWord = /\p{L}\p{sc=Greek}|\p{sc=Greek}\p{Ll}{2}/u;
const spaceFrom = 0.15;
const [guessedBelow, doubtedBelow] = [0.7, 0.5];
/** In line heights: a gap that parts two words though no space was read, and half a letter. */
const [partingGap, halfLetter] = [1.25, 0.2];

/** Makes a line's text of its steps, each `stride` line heights long. A character lasts for one step or more. */
export function spell(steps: readonly Step[], stride: number): Text & { words: Word[] } {
  const written: (Step & { at: number })[] = [];
  let space = 0;
  for (const [index, step] of steps.entries()) {
    const last = written.at(-1);
    // A space is seldom the likeliest at any one step, since the model is unsure at which to put it.
    if (!step.character.trim()) space += step.space;
    else if (last && step.character === steps[index - 1]?.character)
      last.probability = Math.max(last.probability, step.probability);
    else {
      written.push({ ...step, space, at: (index + 0.5) * stride });
      space = 0;
    }
  }
  const length = steps.length * stride;
  const words = splitWhere(written, (one, before) => one.space >= spaceFrom || one.at - before.at > partingGap).map(
    (letters) => ({
      text: letters.map(({ character }) => character).join(""),
      confidence: Math.min(...letters.map(({ probability }) => probability)),
      isDoubted: letters.some(
        ({ character, probability }) => probability < doubtedBelow && /[\p{L}\p{N}]/u.test(character),
      ),
      from: ((letters[0]?.at ?? 0) - halfLetter) / length,
      to: ((letters.at(-1)?.at ?? 0) + halfLetter) / length,
    }),
  );
  const places = [0, ...written.map(({ at }) => at), length];
  const guesses = written.filter(
    ({ character, probability }) => probability < guessedBelow && /\p{L}/u.test(character),
  );
  const text = words.map((word) => word.text).join(" ");
  return {
    text,
    words,
    confidence: sum(written.map(({ probability }) => probability)) / (written.length || 1),
    seemsForeign:
      places.some((at, index) => at - (places[index - 1] ?? 0) > skippedFrom) ||
      greekInWord.test(text) ||
      guesses.length >= 2,
  };
}

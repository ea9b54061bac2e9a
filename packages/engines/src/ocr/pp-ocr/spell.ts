import type { Text } from "../region.ts";
import { sum } from "../statistics.ts";

/** What the recogniser sees at one of the six steps that it takes for each line's height. */
interface Step {
  /** Empty between characters. */
  character: string;
  probability: number;
}

/** PP-OCR passes over letters that it does not know, which leaves a longer gap than any space. */
const skippedStretch = /_{13}/;
/** Or it takes them for the Latin and Greek ones that they resemble. */
const mixedWord = /\p{sc=Latin}\p{sc=Greek}|\p{sc=Greek}\p{sc=Latin}.*\p{sc=Greek}/u;
const guessedBelow = 0.7;

/** Makes a line's text of its steps. A character lasts for one step or more. */
export function spell(steps: readonly Step[]): Text {
  const written = steps.filter(({ character }, index) => character && character !== steps[index - 1]?.character);
  const visible = written.filter(({ character }) => character.trim());
  const text = written.map(({ character }) => character).join("");
  const marks = steps.map(({ character }) => (character.trim() ? "x" : "_")).join("");
  const guesses = visible.filter(
    ({ character, probability }) => probability < guessedBelow && /\p{L}/u.test(character),
  );
  return {
    text: text.replace(/\s+/g, " ").trim(),
    confidence: sum(visible.map(({ probability }) => probability)) / (visible.length || 1),
    seemsForeign: skippedStretch.test(marks) || mixedWord.test(text) || guesses.length >= 2,
  };
}

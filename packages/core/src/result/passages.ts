import type { Loss } from "../loss.ts";
import type { TextLimits } from "../message/job-row.ts";
import { cutText } from "../text.ts";
import { defuser } from "./defuse.ts";

/** One of the things that an attachment's text is made of. */
export interface Passage {
  of: keyof typeof forms;
  text: string;
  /** Set once it has been cut. */
  wholeChars?: number;
}

/** In their order in a text: what stands before each, and what a loss calls it. */
const forms = {
  description: { opening: "", name: "The description" },
  transcript: { opening: "", name: "The transcript" },
  document: { opening: "", name: "The text" },
  speech: { opening: "\nSpeech: ", name: "The speech" },
  print: { opening: "\n\nText in the image:\n", name: "The text in the image" },
  screens: { opening: "\n\nText on screen:\n", name: "The text on screen" },
};

/** All that follows the first match in a picture's or a video's text is print. */
export const printOpening = /^Text (?:in the image|on screen):(?:\n|$)/m;

const withoutOpenings = defuser("(?:Speech|Text in the image|Text on screen):");

/** Nothing for a blank text. */
export function passagesOf(of: Passage["of"], given = ""): Passage[] {
  const text = of === "description" || of === "speech" ? withoutOpenings(given.trim()) : given.trim();
  return text ? [{ of, text }] : [];
}

export function inOrder(passages: readonly Passage[]): Passage[] {
  const order = Object.keys(forms);
  return passages.toSorted((a, b) => order.indexOf(a.of) - order.indexOf(b.of));
}

export function textOf(passages: readonly Passage[]): string {
  return passages
    .map(({ of, text }) => text && forms[of].opening + text)
    .join("")
    .trimStart();
}

/** Where not all can be whole, each gets an even share of `maxChars`, and leaves what it does not need to the others. */
export function within(given: readonly Passage[], { maxChars = Infinity, maxDescriptionChars }: TextLimits): Passage[] {
  const passages = given.map((passage) => (passage.of === "description" ? cut(passage, maxDescriptionChars) : passage));
  const openingOf = (passage: Passage): number => {
    const { opening } = forms[passage.of];
    return (passage === passages[0] ? opening.trimStart() : opening).length;
  };
  const sizeOf = (passage: Passage): number => openingOf(passage) + passage.text.length;

  let left = maxChars;
  const fitted = new Map<Passage, Passage>();
  for (const passage of passages.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    const share = Math.floor(left / (passages.length - fitted.size));
    const kept = cut(passage, Math.max(share - openingOf(passage), 0));
    if (kept.text) left -= openingOf(passage) + kept.text.length;
    fitted.set(passage, kept);
  }
  return passages.map((passage) => fitted.get(passage) ?? passage);
}

function cut(passage: Passage, maxChars = Infinity): Passage {
  const { text, wholeChars = text.length } = passage;
  return text.length > maxChars ? { ...passage, text: cutText(text, maxChars), wholeChars } : passage;
}

/** With `isRestKnown` false more is missing, so the length that we had is not the original's. */
export function cutLosses(passages: readonly Passage[], isRestKnown: boolean): Loss[] {
  return passages.flatMap(({ of, text, wholeChars }): Loss[] => {
    if (wholeChars === undefined) return [];
    const message = `${forms[of].name} was cut at ${text.length}${isRestKnown ? ` of its ${wholeChars}` : ""} characters.`;
    return [{ code: "cut", message, advice: "Raise maxChars to get all of it." }];
  });
}

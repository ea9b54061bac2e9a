import { refused } from "./answers.ts";

/** A refusal is a sentence or two. */
const maxChars = 250;

const declines =
  /^(?:(?:I['’]m|I am) (?:very |really )?sorry|Sorry|I apologi[sz]e|Unfortunately)?[,.]? ?(?:but )?I(?: can(?:['’]t|not)| won['’]t|(?:['’]m| am) (?:unable|not able) to) \w/i;
/** "I can't identify people, but it shows a man on a bench" is a description all the same. */
const describes = /\b(?:shows|depicts|appears|contains|features|looks like|there (?:is|are)|I (?:can )?see)\b/i;

/** Some models decline in plain words, with no sign of it in their reply's fields. Throws for such an answer. */
export function requireAnswer(text: string): void {
  if (text.length <= maxChars && declines.test(text.trim()) && !describes.test(text)) throw refused(text.trim());
}

import type { Run } from "./page.ts";

/** Letters and their marks. Arabic digits are left out, since numbers run from left to right in every script. */
const rightToLeft = /[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

export function isRightToLeft(text: string): boolean {
  return rightToLeft.test(text);
}

export function isMostlyRightToLeft(text: string): boolean {
  if (!rightToLeft.test(text)) return false;
  const letters = text.match(/\p{L}/gu) ?? [];
  return letters.filter(isRightToLeft).length * 2 > letters.length;
}

/** A number with its sign, separators and unit, a word, or any other character. */
const token = /(?:(?<![\p{L}\p{N}])[-+−])?[\p{Sc}#]?\p{N}+(?:[.,:/٫٬+−-]\p{N}+)*[%‰°٪\p{Sc}]?|[\p{L}\p{M}]+|./gsu;

/**
 * Puts words that stand from left to right into the order of reading. This undoes Unicode's algorithm for display,
 * which libraries offer only forwards.
 */
export function inLogicalOrder(seen: readonly Run[]): Run[] {
  const tokens = seen.flatMap((run) =>
    isRightToLeft(run.text) ? run : (run.text.match(token) ?? []).map((text) => ({ ...run, text })),
  );
  const kinds = tokens.map(({ text }) => kindOf(text)).join("");
  const isBackwards = isMostlyRightToLeft(seen.map(({ text }) => text).join(""));
  // Latin words keep their order, with the numbers that follow them. Numbers alone are each a word of the sentence.
  const stretches = [...kinds.matchAll(isBackwards ? /N*L(?:-*[LN])*|./g : /R(?:[-N]*R)*|./g)].map(
    ({ 0: run, index }) => {
      const stretch = tokens.slice(index, index + run.length);
      return isBackwards ? stretch : stretch.reverse();
    },
  );
  return withBracketsPaired((isBackwards ? stretches.reverse() : stretches).flat());
}

function kindOf(text: string): string {
  return isRightToLeft(text) ? "R" : /\p{L}/u.test(text) ? "L" : /\p{N}/u.test(text) ? "N" : "-";
}

const mirrored: Record<string, string> = { "(": ")", ")": "(", "[": "]", "]": "[" };

/** Brackets are drawn mirrored here, and sources differ on which of the two they name. One opens before a word. */
function withBracketsPaired(tokens: Run[]): Run[] {
  const isGap = (index: number): boolean => /^[\s.,;:،]?$/.test(tokens[index]?.text ?? "");
  return tokens.map((run, index) => {
    const other = run.text.length === 1 ? mirrored[run.text] : undefined;
    if (!other || isGap(index - 1) === isGap(index + 1)) return run;
    return "([".includes(run.text) === isGap(index - 1) ? run : { ...run, text: other };
  });
}

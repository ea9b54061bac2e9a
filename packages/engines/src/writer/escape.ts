// A model reads the text, so a character is escaped only where Markdown would give it another meaning.

const punctuation = /[\\*_`$~[\]<&]/;
const candidates = /\\+|\*+|_+|`+|~+|[$[\]<&]/g;

/** Characters that mean something only in pairs, and what a pair looks like. The bounds keep the search linear. */
const pairs = Object.entries({
  "*": /\*[^\s*](?:[^*]{0,500}[^\s*])?\*/,
  _: /(?<![\p{L}\p{N}_])_{1,3}[^\s_](?:.{0,500}?[^\s_])?_{1,3}(?![\p{L}\p{N}_])/su,
  "`": /`[^`]{1,500}`/,
  // Pandoc's rule, by which "$5 and $10" is no formula.
  $: /\$[^\s$](?:[^$]{0,500}[^\s$])?\$(?!\d)/,
});

const startsMarkup: Record<string, RegExp> = {
  "[": /\[(?:\^|(?:Hidden|Note|Comment|Picture): |[^[\]]{0,500}\]\()/y,
  "<": /<(?:!--|\/?[a-z][a-z\d-]{0,30}(?:\s[^<>]{0,500})?\/?>)/iy,
  "&": /&(?:#x?[\da-f]{1,7}|[a-z]{2,8});/iy,
};

/** What a paragraph must escape wherever it stands. `markup` holds the characters that its own markup uses. */
export function pairedIn(text: string, markup: string): string {
  if (!punctuation.test(text)) return "";
  return pairs.reduce(
    (paired, [sign, pair]) => (text.includes(sign) && pair.test(text) ? paired + sign : paired),
    markup,
  );
}

export function escapeText(text: string, paired: string): string {
  if (!punctuation.test(text)) return text;
  return text.replace(candidates, (signs, at: number) =>
    hasMeaning(signs, at, text, paired) ? signs.replace(/./g, "\\$&") : signs,
  );
}

function hasMeaning(signs: string, at: number, text: string, paired: string): boolean {
  const [sign = "", before = "", after = ""] = [signs[0], text[at - 1], text[at + signs.length]];
  if (sign === "\\") return /^[*_`$~[\]<>&#|=!-]?$/.test(after);
  if (sign === "~" && signs.length > 1) return true;
  if (sign === "_" && /^[\p{L}\p{N}]{2}$/u.test(before + after)) return false;
  if (paired.includes(sign)) return true;
  const markup = startsMarkup[sign];
  if (!markup) return false;
  markup.lastIndex = at;
  return markup.test(text);
}

/** Inside our own brackets, a text's would end them early unless they are in pairs. */
export function hasLoneBracket(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[[\]]/g)) {
    depth += bracket === "[" ? 1 : -1;
    if (depth < 0) return true;
  }
  return depth > 0;
}

/** A heading, a quotation, a fence, and the rule under a heading or a table's head. A typed list is a list. */
const blockStart = /^(?=#{1,6}(?:\s|$)|>|```[^`]*$)|(?<=\n)(?==+$|(?=[|: ]*-)[|: -]+$)/gm;

export function escapeLineStarts(markdown: string): string {
  return markdown.replace(blockStart, "\\");
}

export function escapeCell(markdown: string): string {
  return markdown.replaceAll("|", "\\|").replace(/\n+/g, "<br>");
}

export function escapeAddress(address: string): string {
  const unsafe = /^[^()]*(?:\([^()]*\)[^()]*)?$/.test(address) ? /[\s\p{Cc}<>\\]/gu : /[\s\p{Cc}<>\\()]/gu;
  return address.replace(unsafe, (sign) => ({ "(": "%28", ")": "%29" })[sign] ?? encodeURIComponent(sign));
}

/** More backticks than any run of them in the code. */
export function fenceFor(code: string, least: number): string {
  const longest = code.matchAll(/`+/g).reduce((most, [run]) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

import { clean } from "./clean.ts";
import { escapeAddress, escapeText, fenceFor, hasLoneBracket, pairedIn } from "./escape.ts";
import type { Inline, Marks } from "./model.ts";

/** From the outermost to the innermost. */
const nesting = ["aside", "concealment", "isInserted", "isStruck", "link", "position", "isCode"] as const;

/** Runs or holds content, or leads only to another place in the document. */
const noAddress = /^\s*(?:javascript:|vbscript:|data:|#|$)/i;

/** One paragraph's Markdown. */
export function inlineMarkdown(inlines: readonly Inline[]): string {
  const runs = joined(inlines);
  const uses = (sign: string, test: (inline: Inline) => unknown): string => (runs.some(test) ? sign : "");
  const markup =
    uses("$", ({ type }) => type === "formula") +
    uses("~", ({ marks }) => marks?.isStruck) +
    uses("`", ({ marks }) => marks?.isCode);
  return marked(runs, 0, pairedIn(plainText(runs), markup));
}

function plainText(inlines: readonly Inline[]): string {
  return inlines.reduce((text, inline) => ("text" in inline ? text + inline.text : text), "");
}

/** Editors split a word wherever its writer paused. */
function joined(inlines: readonly Inline[]): Inline[] {
  const runs: Inline[] = [];
  for (const inline of inlines) {
    if ("text" in inline && !inline.text) continue;
    const last = runs.at(-1);
    if (last && "text" in last && "text" in inline && isMarkedAlike(last.marks, inline.marks)) last.text += inline.text;
    else runs.push({ ...inline });
  }
  for (const [at, run] of runs.entries()) {
    if ("text" in run) run.text = spaced(clean(run.text), run, runs[at - 1], runs[at + 1]);
  }
  return runs.filter((run) => !("text" in run) || run.text);
}

/** Our own marks bring their spaces, and a document's beside them would be doubled or missing. */
function spaced(text: string, run: Inline, before: Inline | undefined, after: Inline | undefined): string {
  const isAside = (other: Inline | undefined): boolean => Boolean(other?.marks?.aside) && !run.marks?.aside;
  if (before?.type === "noteStart") return text.trimStart();
  if (before?.type === "checkbox") return ` ${text.replace(/^ +/, "")}`;
  const started = isAside(before) ? text.replace(/^[ \t]+/, " ") : text;
  if (!isAside(after)) return started;
  const words = started.trimEnd();
  return words === started ? words : words + (started.includes("\n", words.length) ? "\n" : " ");
}

function isMarkedAlike(one: Marks | undefined, other: Marks | undefined): boolean {
  return one === other || nesting.every((name) => (one?.[name] || false) === (other?.[name] || false));
}

/** Writes the marks from `nesting[depth]` inwards, each once around all the neighbours that have it. */
function marked(runs: readonly Inline[], depth: number, paired: string): string {
  const name = nesting[depth];
  if (!name || runs.every(({ marks }) => !marks)) return runs.map((run) => unmarked(run, paired)).join("");
  const markOf = (index: number): unknown => runs[index]?.marks?.[name] || undefined;
  const pieces: string[] = [];
  for (let start = 0, end = 1; start < runs.length; start = end++) {
    while (end < runs.length && markOf(end) === markOf(start)) end++;
    const group = runs.slice(start, end);
    if (!markOf(start)) {
      pieces.push(marked(group, depth + 1, paired));
      continue;
    }
    const { aside, concealment, link = "", position } = group[0]?.marks ?? {};
    const text = plainText(group);
    const isBracketed = name === "aside" || name === "concealment" || name === "link";
    const inner =
      name === "isCode" ? text : marked(group, depth + 1, paired + (isBracketed && hasLoneBracket(text) ? "[]" : ""));
    const before = pieces.at(-1) ?? "";
    const wrap = (words: string): string => {
      if (name === "aside") return `[${aside}: ${words}]`;
      if (name === "concealment") return concealment === "hidden" ? `[Hidden: ${words}]` : "[Redacted]";
      if (name === "isInserted") return `<ins>${words}</ins>`;
      if (name === "isStruck") return `~~${words}~~`;
      if (name === "link") return linked(words, text.trim(), link.trim());
      if (name === "isCode") return codeSpan(words);
      const after = /\s$/.test(inner) ? "" : plainText(runs.slice(end, end + 1));
      return shifted(words, position === "raised" ? "^" : "_", before, after);
    };
    const piece = insideSpaces(inner, wrap);
    // "![" would start a picture.
    if (name === "link" && piece.startsWith("[") && before.endsWith("!"))
      pieces.splice(-1, 1, `${before.slice(0, -1)}\\!`);
    pieces.push(piece);
  }
  return pieces.join("");
}

/** Markdown's marks must touch their words. */
function insideSpaces(text: string, wrap: (words: string) => string): string {
  const words = text.trim();
  if (!words) return text;
  const start = text.length - text.trimStart().length;
  return text.slice(0, start) + wrap(words) + text.slice(start + words.length);
}

function unmarked(inline: Inline, paired: string): string {
  if ("text" in inline) return escapeText(inline.text, paired);
  if (inline.type === "checkbox") return inline.isChecked ? "[x]" : "[ ]";
  if (inline.type === "formula")
    return insideSpaces(clean(inline.latex).replace(/\s+/g, " ").trim(), (latex) => `$${latex}$`);
  const mark = `[^${inline.label.replace(/[^\w-]/g, "")}]`;
  return inline.type === "noteMark" ? mark : `${mark}: `;
}

function linked(words: string, text: string, address: string): string {
  const isSpeltOut = [text, `${text}/`, `mailto:${text}`].includes(address);
  return isSpeltOut || noAddress.test(address) ? words : `[${words}](${escapeAddress(address)})`;
}

function codeSpan(code: string): string {
  const [fence, pad] = [fenceFor(code, 1), /^`|`$/.test(code) ? " " : ""];
  return fence + pad + code + pad + fence;
}

/** `10^6`, `H_2O` and `x^(n+1)`: brackets only where the end would be unclear without them. */
function shifted(words: string, sign: string, before: string, after: string): string {
  const isOrdinal = /^(?:st|nd|rd|th|er|ère|ème)$/.test(words) && /\d$/.test(before.slice(-1));
  if (sign === "^" && (isOrdinal || /^[®™©°ºª]$/.test(words))) return words;
  const isClear = /^[-−+]?\d+$/.test(words)
    ? !/^[.,]?\d/.test(after)
    : /^(?:\p{L}+|\\?.|\[\^[\w-]+\])$/u.test(words) && !/^[\p{L}\p{N}]/u.test(after);
  return isClear ? sign + words : `${sign}(${words})`;
}

import type { Run, Word } from "./page.ts";
import { append, sharedBy } from "./runs.ts";

const spaceless = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー、。，「」（）]{2}$/u;
/** As in "pre- and post-war". */
const conjunction = /^(?:and|or|und|oder|bzw|sowie|och|og|eller)\b/;
/** English words that are seldom the first syllable of another. */
const prefix = /^(?:self|well|half|cross|long|short|full|one|two|three|four|five|twenty|thirty|forty|fifty)$/i;
const maxCompounds = 20_000;

/** Joins the lines of wrapped text. It tells a typed hyphen from a typesetter's by how the document spells elsewhere. */
export class Wrapping {
  readonly #compounds = new Set<string>();

  learnFrom(words: readonly Word[]): void {
    for (const { text } of words) {
      if (!text.includes("-") || this.#compounds.size > maxCompounds) continue;
      for (const compound of text.match(/(?<!\p{L})\p{L}+-\p{L}+/gu) ?? []) this.#compounds.add(compound.toLowerCase());
    }
  }

  /** Adds a line to those before it. */
  join(runs: Run[], line: readonly Run[], isWrapped: boolean): void {
    const [last, first] = [runs.at(-1), line[0]];
    if (last && first) {
      const seam = isWrapped ? this.#seamOf(last.text.slice(-80), first.text.slice(0, 80)) : "\n";
      if (seam === undefined) last.text = last.text.slice(0, -1);
      else if (seam) append(runs, seam, sharedBy(last.marks, first.marks));
    }
    for (const { text, marks } of line) append(runs, text, marks);
  }

  /** What goes between two lines. Nothing at all where a hyphen is to be taken out. */
  #seamOf(end: string, start: string): string | undefined {
    const last = end.at(-1) ?? "";
    if (!"-\u2010\u00ad–/".includes(last)) return last > "\u0e00" && spaceless.test(last + start[0]) ? "" : " ";
    const [head, tail] = [end.slice(end.lastIndexOf(" ") + 1, -1), start.split(" ", 1)[0] ?? ""];
    if (head === "" || conjunction.test(tail)) return " ";
    if (last === "–" || last === "/") return "";
    const [stem, rest] = [/^\P{L}*(\p{L}+\p{Ll})$/u.exec(head)?.[1], /^(\p{Ll}+)(?:['’]s)?\P{L}*$/u.exec(tail)?.[1]];
    // An address, a code or a longer compound has more than letters on one side.
    if (!stem || !rest || /\d/.test(head)) return "";
    return prefix.test(stem) || this.#compounds.has(`${stem}-${rest}`.toLowerCase()) ? "" : undefined;
  }
}

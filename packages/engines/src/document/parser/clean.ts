import { stripVTControlCharacters } from "node:util";

/** Latin ligatures, and the shapes that Hebrew and Arabic letters take in print. */
const printersForms = /[\ufb00-\ufdff\ufe70-\ufefc]+/g;
/** Controls, soft hyphens and byte-order marks. */
const invisible = /(?![\t\n])[\p{Cc}\u00ad\ufeff\ufffe\uffff]/gu;
/** A file inside the text: a data URI, or a long run of base64, on one line or in a mail's even lines. */
const encodedBytes =
  /(?<=;base64,)[\w+/=-]{16,}|(?<![a-z\d+/])(?:[a-z\d+/]{60,}={0,2}\n?)+(?:(?<=[^=]\n)(?:[a-z\d+/=]{4})+$)?/gim;
const minEncodedChars = 1000;

export const leftOut = "[binary data]";

/** Text as a model should get it, whatever format it came from. */
export function clean(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\v\f\u0085\u2028\u2029]/g, "\n")
    .replace(invisible, "")
    .replace(printersForms, (forms) => forms.normalize("NFKC"))
    .replace(encodedBytes, (run, at: number, all: string) => {
      // Hashes, digits and DNA are long runs too, but of few letters.
      const isFile = run.length >= minEncodedChars && /[g-z]/.test(run) && /[G-Z]/.test(run) && /\d/.test(run);
      return isFile || all.endsWith(";base64,", at) ? leftOut + (run.endsWith("\n") ? "\n" : "") : run;
    })
    .normalize();
}

import { stripVTControlCharacters } from "node:util";

/** Latin ligatures, and the shapes that Hebrew and Arabic letters take in print. */
const printersForms = /[\ufb00-\ufdff\ufe70-\ufefc]+/g;
/** Controls, soft hyphens and byte-order marks. */
const invisible = /(?![\t\n])[\p{Cc}\u00ad\ufeff\ufffe\uffff]/gu;

// A count with no upper bound, as in {60,}, would take stack for each of a file's millions of characters.
const dataUri = /(?<=;base64,)[\w+/=-]{16}[\w+/=-]*/g;
/** Base64 on one line, or in a mail's even lines with a shorter last one. */
const base64Run =
  /(?<![a-z\d+/])(?:[a-z\d+/]{60}[a-z\d+/=]*(?:\r?\n)?){1,20000}(?:(?<=[^=\r]\r?\n)(?:[a-z\d+/=]{4}){1,15}$)?/gim;
const minEncodedChars = 1000;
/** PNG, JPEG, GIF, PDF, zip and a certificate, once they are encoded. */
const fileSignature = /^(?:iVBORw0KGg|\/9j\/|R0lGOD|JVBERi0|UEsDB|MII)/;

export const leftOut = "[binary data]";

export function withoutEncodedFiles(text: string): string {
  if (text.length < 24) return text;
  return text.replace(dataUri, leftOut).replace(base64Run, (run) => {
    return isEncodedFile(run) ? leftOut + (run.endsWith("\n") ? "\n" : "") : run;
  });
}

function isEncodedFile(run: string): boolean {
  // Hashes, digits and DNA are long runs too, but of few letters.
  if (run.length < minEncodedChars || !(/[g-z]/.test(run) && /[G-Z]/.test(run) && /\d/.test(run))) return false;
  // Ids and keys have padding on each line or on none, and seldom both of base64's signs in all their lines.
  const [first = "", ...rest] = run.trimEnd().split(/\r?\n/);
  const last = rest.pop() ?? "";
  if (first.length >= minEncodedChars) return true;
  const isWrapped = rest.every((line) => line.length === first.length && !line.endsWith("=")) && !first.endsWith("=");
  const endsAsFile = last.length < first.length || last.endsWith("=") || fileSignature.test(first);
  return isWrapped && endsAsFile && run.includes("+") && run.includes("/");
}

/** Text as a model should get it, whatever format it came from. */
export function clean(text: string): string {
  if (text.length < minEncodedChars && !/[^ -~\u00a0-\u00ac\u00ae-\u02ff]|;base64,/.test(text)) return text;
  return stripVTControlCharacters(withoutEncodedFiles(text))
    .replace(/\r\n?|[\v\f\u0085\u2028\u2029]/g, "\n")
    .replace(invisible, "")
    .replace(printersForms, (forms) => forms.normalize("NFKC"))
    .normalize();
}

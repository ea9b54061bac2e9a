import { isUtf8 } from "node:buffer";
import { type Entry, getFileNameLowLevel } from "yauzl";
import type { Output } from "../../document/parser/output.ts";

const utf8Flag = 0x800;
const unicodeNameField = 0x7075;
/** Windows names a zip's files in the code page that DOS had in its language. The commonest is first. */
const codePages =
  "cp850 cp437 cp852 cp857 cp737 cp862 cp720 cp866 cp874 cp932 gb18030 big5hkscs cp949 cp1252 cp1251".split(" ");
/** The detector's scores are low for any short text, so only their differences tell. */
const doubt = 0.02;
const fewestTellingBytes = 4;

/** Each entry's name. Those in no stated encoding were all written on one machine, so one guess serves them all. */
export async function namesOf(entries: Entry[], output: Pick<Output, "lose">): Promise<string[]> {
  const unstated = entries.filter(
    ({ fileNameRaw, extraFields }) => !isUtf8(fileNameRaw) && !extraFields.some(({ id }) => id === unicodeNameField),
  );
  const guessed = unstated.length > 0 ? await guessedNames(unstated, output) : undefined;
  return entries.map((entry) => {
    const name = guessed?.get(entry) ?? getFileNameLowLevel(utf8Flag, entry.fileNameRaw, entry.extraFields, true);
    // macOS parts a letter from its accent.
    return name.replaceAll("\\", "/").normalize();
  });
}

async function guessedNames(entries: Entry[], output: Pick<Output, "lose">): Promise<Map<Entry, string>> {
  const [{ chardet }, { default: iconv }] = await Promise.all([import("jschardet"), import("iconv-lite")]);
  // Extensions are in no language.
  const stems = entries.map(({ fileNameRaw }) => fileNameRaw.toString("latin1").replace(/\.\w+$/, ""));
  const sample = Buffer.from(stems.join(" "), "latin1");
  const found = chardet.detectAll(sample, { includeEncodings: codePages, ignoreThreshold: true, compatNames: false });
  const scoreOf = (codePage: string): number => found.find(({ encoding }) => encoding === codePage)?.confidence ?? 0;
  const [best = "", ...others] = codePages.toSorted((a, b) => scoreOf(b) - scoreOf(a));
  const differs = (other: string): boolean => iconv.decode(sample, other) !== iconv.decode(sample, best);
  const isRival = (other: string): boolean => scoreOf(other) > scoreOf(best) - doubt && differs(other);
  if (sample.length < fewestTellingBytes || others.some(isRival)) {
    const message = `The archive does not say how its files' names are encoded. They were read as ${best}, so their letters outside ASCII may be wrong.`;
    output.lose("guessedEncoding", message);
  }
  return new Map(entries.map((entry) => [entry, iconv.decode(entry.fileNameRaw, best)]));
}

export type Token =
  /** With its place in the file. */
  | { type: "open" | "close"; at: number }
  /** A control word, or a control symbol such as `~`. */
  | { type: "word"; word: string; value: number | undefined }
  /** In the encoding of the font in use, a character for each byte. */
  | { type: "bytes"; bytes: string };

/** `rtf` has a character for each byte of the file. */
export function* tokensOf(rtf: string): Generator<Token, undefined> {
  const pattern = /([{}])|\\([a-z]{1,32})(-?\d{1,10})? ?|\\'([\da-f]{2})|\\([\\{}])|\\(.)|([^\\{}\r\n]+)/gis;
  for (let match = pattern.exec(rtf); match; match = pattern.exec(rtf)) {
    const [, brace, word, digits, hex, escaped, symbol, plain] = match;
    if (brace) yield { type: brace === "{" ? "open" : "close", at: match.index };
    else if (word === "bin") pattern.lastIndex += Math.max(0, Number(digits) || 0);
    else if (word) yield { type: "word", word, value: digits === undefined ? undefined : Number(digits) };
    else if (symbol) yield { type: "word", word: /[\r\n]/.test(symbol) ? "par" : symbol, value: undefined };
    else yield { type: "bytes", bytes: hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (escaped ?? plain ?? "") };
  }
}

/** The words that stand for a character. */
export const characters = new Map(
  Object.entries({
    tab: "\t",
    line: "\n",
    emdash: "—",
    endash: "–",
    bullet: "•",
    lquote: "‘",
    rquote: "’",
    ldblquote: "“",
    rdblquote: "”",
    emspace: " ",
    enspace: " ",
    zwj: "\u200d",
    zwnj: "\u200c",
    "~": " ",
    _: "-",
  }),
);

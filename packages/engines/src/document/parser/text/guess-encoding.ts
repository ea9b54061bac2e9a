import { TextDecoder } from "@exodus/bytes/encoding.js";
import { chardet } from "jschardet";
import type { Output } from "../output.ts";

/** What programs save text in today, by the detector's names and by the decoder's. The commonest is first. */
const encodings = new Map(
  Object.entries({
    ...Object.fromEntries(
      [1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 874].map((page) => [`cp${page}`, `windows-${page}`]),
    ),
    "iso8859-2": "iso-8859-2",
    "koi8-r": "koi8-r",
    cp866: "ibm866",
    cp932: "shift_jis",
    euc_jis_2004: "euc-jp",
    gb18030: "gb18030",
    big5hkscs: "big5",
    cp949: "euc-kr",
    "utf-16-le": "utf-16le",
    "utf-16-be": "utf-16be",
  }),
);

/** The detector's scores are low for any text that is mostly ASCII, so only their differences tell. */
const margins = { tie: 0.005, doubt: 0.02 };

/** The guess is a loss where another encoding is nearly as likely, and gives another text. */
export function guessEncoding(bytes: Buffer, output: Output): string {
  const found = chardet.detectAll(bytes, {
    includeEncodings: encodings.keys(),
    maxBytes: bytes.length,
    ignoreThreshold: true,
    compatNames: false,
  });
  const within = (margin: number): string[] =>
    found.flatMap(
      ({ encoding, confidence }) =>
        (confidence >= (found[0]?.confidence ?? 0) - margin && encodings.get(encoding ?? "")) || [],
    );
  const [usual = ""] = encodings.values();
  const best = within(margins.tie).includes(usual) ? usual : within(0)[0];
  const textIn = (encoding: string): string => new TextDecoder(encoding).decode(bytes);
  if (!best || within(margins.doubt).some((other) => other !== best && textIn(other) !== textIn(best))) {
    const message = `The file does not say how its text is encoded. It was read as ${best ?? usual}, so its letters and signs outside ASCII may be wrong.`;
    output.lose("guessedEncoding", message, "Save it as UTF-8.");
  }
  return best ?? usual;
}

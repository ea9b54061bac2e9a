import { TextDecoder } from "@exodus/bytes/encoding.js";

type Decoder = InstanceType<typeof TextDecoder>;

/** By the number of a font's character set. */
const codePages: Record<number, number> = {
  77: 10000,
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  163: 1258,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  222: 874,
  238: 1250,
};
const namedPages: Record<number, string> = {
  866: "ibm866",
  932: "shift_jis",
  936: "gbk",
  949: "euc-kr",
  950: "big5",
  10000: "macintosh",
  65001: "utf-8",
};
const decoders = new Map<string, Decoder>();

export function codePageOf(characterSet = 0): number | undefined {
  return codePages[characterSet];
}

/** For one of Windows' code pages. */
export function decoderFor(page: number): Decoder {
  const isWindows = page === 874 || (page >= 1250 && page <= 1258);
  const name = namedPages[page] ?? `windows-${isWindows ? page : 1252}`;
  const decoder = decoders.get(name) ?? new TextDecoder(name);
  decoders.set(name, decoder);
  return decoder;
}

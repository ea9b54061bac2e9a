/** Withdrawn codes, and the names that Whisper's servers give where Unicode has another. */
const otherSpellings: Record<string, string> = {
  ...{ iw: "he", in: "id", ji: "yi", jw: "jv" },
  ...{ bengali: "bn", cantonese: "yue", hawaiian: "haw", myanmar: "my", nynorsk: "nn", tagalog: "tl" },
};

let codesByName: Map<string, string> | undefined;

/** The ISO 639-1 code behind `de`, `de-DE`, `deu` or `German`. Nothing for `auto`, or for what is no language. */
export function languageCodeOf(language: string | undefined): string | undefined {
  const [word = ""] = (language ?? "").trim().toLowerCase().split(/[-_]/);
  if (Object.hasOwn(otherSpellings, word)) return otherSpellings[word];
  if (/^[a-z]{2}$/.test(word)) return word;
  if (/^[a-z]{3}$/.test(word)) return new Intl.Locale(word).language;
  if (!word) return undefined;
  codesByName ??= listLanguages();
  return codesByName.get(word);
}

function listLanguages(): Map<string, string> {
  const names = new Intl.DisplayNames("en", { type: "language" });
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const codes = letters.flatMap((first) => letters.map((second) => first + second));
  return new Map(codes.map((code) => [names.of(code)?.toLowerCase() ?? code, new Intl.Locale(code).language]));
}

/** Speech services know Bokmål as Norwegian, and Filipino as Tagalog. */
const vendorCodes: Record<string, string> = { nb: "no", fil: "tl" };
const whisperCodes: Record<string, string> = { jv: "jw", yue: "zh" };

/** The code to send for `language`, or nothing if it names none. */
export function vendorLanguage(language: string | undefined): string | undefined {
  const code = languageCodeOf(language);
  return code && (vendorCodes[code] ?? code);
}

/** Gives the empty text, which asks for detection, if `language` names none. */
export function whisperLanguage(language: string | undefined): string {
  const code = vendorLanguage(language) ?? "";
  return whisperCodes[code] ?? code;
}

export function isoLanguage(whisperCode: string): string {
  return whisperCode === "jw" ? "jv" : whisperCode;
}

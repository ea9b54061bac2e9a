let codesByName: Map<string, string> | undefined;

/** The ISO 639-1 code behind `de`, `de-DE`, `deu` or `German`. Nothing for `auto`, or for what is no language. */
export function languageCodeOf(language: string | undefined): string | undefined {
  const [word = ""] = (language ?? "").trim().toLowerCase().split(/[-_]/);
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

/** Where Whisper's code for a language is not the usual one. */
const whisperCodes: Record<string, string> = { jv: "jw", nb: "no", fil: "tl", iw: "he", in: "id", yue: "zh" };

/** Gives the empty text, which asks for detection, if `language` names none. */
export function whisperLanguage(language: string | undefined): string {
  const code = languageCodeOf(language) ?? "";
  return whisperCodes[code] ?? code;
}

export function isoLanguage(whisperCode: string): string {
  return whisperCode === "jw" ? "jv" : whisperCode;
}

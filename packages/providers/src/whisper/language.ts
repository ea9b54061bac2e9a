import { languageCodeOf } from "../language.ts";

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

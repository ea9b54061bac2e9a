export interface Script {
  letters: RegExp;
  /** Ways to read it, in Tesseract's names. The first tells it from other scripts, and so is without English. */
  languages: readonly [string, ...string[]];
}

export const arabic: Script = { letters: /\p{sc=Arabic}/gu, languages: ["ara", "ara+eng", "fas"] };
/** For a second opinion on Arabic's digits. */
export const urdu = "urd";

/** What Tesseract is asked about when a line seems foreign. Each makes that question slower. */
export const scriptsBeyondPpOcr: readonly Script[] = [
  { letters: /\p{sc=Cyrillic}/gu, languages: ["rus", "rus+eng", "ukr+eng"] },
  arabic,
  { letters: /\p{sc=Hangul}/gu, languages: ["kor", "kor+eng"] },
  { letters: /\p{sc=Devanagari}/gu, languages: ["hin", "hin+eng"] },
  { letters: /\p{sc=Hebrew}/gu, languages: ["heb", "heb+eng"] },
  { letters: /\p{sc=Greek}/gu, languages: ["ell", "ell+eng"] },
  { letters: /\p{sc=Thai}/gu, languages: ["tha", "tha+eng"] },
  { letters: /\p{sc=Tamil}/gu, languages: ["tam", "tam+eng"] },
  { letters: /\p{sc=Bengali}/gu, languages: ["ben", "ben+eng"] },
];

export const allScripts: readonly Script[] = [
  ...scriptsBeyondPpOcr,
  { letters: /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, languages: ["chi_sim", "jpn"] },
];

/** Languages in Latin letters whose marks English lacks. PP-OCR lacks only the first one's. */
export const accentedLanguages = ["vie", "tur", "deu", "fra", "spa", "por", "pol"];

export const tesseractLanguages = [
  ...allScripts.flatMap(({ languages }) => languages.join("+").split("+")),
  ...accentedLanguages,
  urdu,
];

export interface Script {
  letters: RegExp;
  /** Ways to read it, in Tesseract's names. The first tells it from other scripts, and so is without English. */
  languages: readonly [string, ...string[]];
  /** Letters that only the last of them knows. The others write the nearest that they have, and are sure of it. */
  telltale?: RegExp;
}

/** What Tesseract is asked about when a line seems foreign. Each makes that question slower. */
export const scriptsBeyondPpOcr: readonly Script[] = [
  { letters: /\p{sc=Cyrillic}/gu, languages: ["rus", "rus+eng", "ukr+eng"] },
  { letters: /\p{sc=Arabic}/gu, languages: ["ara", "ara+eng", "fas"], telltale: /[پچژگ]/u },
  { letters: /\p{sc=Hangul}/gu, languages: ["kor", "kor+eng"] },
  { letters: /\p{sc=Devanagari}/gu, languages: ["hin", "hin+eng"] },
  { letters: /\p{sc=Hebrew}/gu, languages: ["heb", "heb+eng"] },
  { letters: /\p{sc=Greek}/gu, languages: ["ell", "ell+eng"] },
];

export const allScripts: readonly Script[] = [
  ...scriptsBeyondPpOcr,
  { letters: /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, languages: ["chi_sim", "jpn"] },
];

export const tesseractLanguages = allScripts.flatMap(({ languages }) => languages.join("+").split("+"));

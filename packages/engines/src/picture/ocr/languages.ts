export interface Script {
  letters: RegExp;
  /** Tesseract's models for it. The first is used to tell the script from others. */
  languages: readonly string[];
}

/** The scripts that Tesseract is asked about when a line seems foreign. Each costs every such question some time. */
export const scripts: readonly Script[] = [
  { letters: /\p{sc=Cyrillic}/gu, languages: ["rus", "ukr"] },
  { letters: /\p{sc=Arabic}/gu, languages: ["ara", "fas"] },
  { letters: /\p{sc=Hangul}/gu, languages: ["kor"] },
  { letters: /\p{sc=Devanagari}/gu, languages: ["hin"] },
  { letters: /\p{sc=Hebrew}/gu, languages: ["heb"] },
  { letters: /\p{sc=Greek}/gu, languages: ["ell"] },
  { letters: /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, languages: ["chi_sim", "jpn"] },
];

export const tesseractLanguages = ["eng", ...scripts.flatMap(({ languages }) => languages)];

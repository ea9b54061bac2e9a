/** Where Whisper's code for a language is not the one that tags use today. */
const whisperCodes: Record<string, string> = { jv: "jw", nb: "no", fil: "tl", iw: "he", in: "id", yue: "zh" };

/** `de-DE` and `de_DE` become `de`. No tag, or `auto`, becomes the empty text, which asks for detection. */
export function whisperLanguage(tag = "auto"): string {
  const code = tag
    .trim()
    .toLowerCase()
    .replace(/[-_].*/, "");
  return code === "auto" ? "" : (whisperCodes[code] ?? code);
}

export function isoLanguage(whisperCode: string): string {
  return whisperCode === "jw" ? "jv" : whisperCode;
}

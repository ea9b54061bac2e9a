import type { Segment } from "../reading.ts";

export function toSrt(segments: readonly Segment[]): string {
  // SRT has no escapes. A word joiner, which is invisible, keeps players from seeing a tag, an override or a timing.
  const asText = (text: string): string => text.replace(/[<{]|--(?=>)/g, "$&\u2060");
  return cuesOf(segments, ",", asText)
    .map((cue, index) => `${index + 1}\n${cue}\n`)
    .join("");
}

export function toWebVtt(segments: readonly Segment[]): string {
  const asText = (text: string): string =>
    text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return ["WEBVTT\n", ...cuesOf(segments, ".", asText)].join("\n");
}

function cuesOf(segments: readonly Segment[], decimalMark: string, asText: (text: string) => string): string[] {
  return segments.flatMap(({ start, end, text }) => {
    // A blank line would end the cue.
    const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
    const timing = `${timestamp(start, decimalMark)} --> ${timestamp(Math.max(start, end), decimalMark)}`;
    return line ? [`${timing}\n${asText(line)}\n`] : [];
  });
}

function timestamp(seconds: number, decimalMark: string): string {
  const total = Math.max(0, Math.round(seconds * 1000));
  const clock = [total / 3_600_000, (total / 60_000) % 60, (total / 1000) % 60];
  const digits = (value: number, width: number): string => String(Math.floor(value)).padStart(width, "0");
  return `${clock.map((value) => digits(value, 2)).join(":")}${decimalMark}${digits(total % 1000, 3)}`;
}

import type { Config } from "../config.ts";
import type { Kind } from "../kind.ts";
import type { Segment } from "../reading.ts";
import { cuesOf } from "./cues.ts";

/** Two more writes would make a voice note half as dear again, and few have any use for its subtitles. */
const longSeconds = 30;

export function wantsSubtitles({ media }: Config, kind: Kind | undefined, durationSeconds = 0): boolean {
  const when = media.audio.subtitles;
  return when === "always" || (when === "long" && (kind === "video" || durationSeconds > longSeconds));
}

export function toSrt(segments: readonly Segment[]): string {
  // SRT has no escapes. A word joiner, which is invisible, keeps players from seeing a tag, an override or a timing.
  const asText = (text: string): string => text.replace(/[<{]|--(?=>)/g, "$&\u2060");
  return written(segments, ",", asText)
    .map((cue, index) => `${index + 1}\n${cue}\n`)
    .join("");
}

export function toWebVtt(segments: readonly Segment[]): string {
  const asText = (text: string): string =>
    text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return ["WEBVTT\n", ...written(segments, ".", asText)].join("\n");
}

function written(segments: readonly Segment[], decimalMark: string, asText: (text: string) => string): string[] {
  const named = segments.flatMap((segment) =>
    cuesOf(segment).map(({ lines: [first = "", ...rest], ...cue }) => ({
      ...cue,
      lines: [segment.speaker ? `Speaker ${segment.speaker}: ${first}` : first, ...rest],
    })),
  );
  // Two channels can speak at once.
  return named
    .sort((a, b) => a.start - b.start)
    .map(({ start, end, lines }) => {
      const timing = `${timestamp(start, decimalMark)} --> ${timestamp(Math.max(start, end), decimalMark)}`;
      return `${timing}\n${lines.map(asText).join("\n")}\n`;
    });
}

function timestamp(seconds: number, decimalMark: string): string {
  const total = Math.max(0, Math.round(seconds * 1000));
  const clock = [total / 3_600_000, (total / 60_000) % 60, (total / 1000) % 60];
  const digits = (value: number, width: number): string => String(Math.floor(value)).padStart(width, "0");
  return `${clock.map((value) => digits(value, 2)).join(":")}${decimalMark}${digits(total % 1000, 3)}`;
}

import type { Attempt } from "../attempt.ts";
import { cutText } from "../text.ts";
import { outcomeOf, type Verdict } from "../verdict.ts";
import type { Finding } from "./finding.ts";

/** A video from what its frames show and what its sound says. Either is enough for a result. */
export function joinHalves(
  video: Finding,
  frames: Finding | undefined,
  sound: Finding | undefined,
  maxChars = Infinity,
): Finding {
  const attempts = [...video.attempts, ...routed(frames, "frames"), ...routed(sound, "sound")];
  const read = [frames, sound].filter((half) => half?.text);
  if (read.length === 0) {
    const verdicts = [video.verdict, frames?.verdict, sound?.verdict];
    const failure = verdicts.find((verdict) => verdict && outcomeOf(verdict) === "failed");
    return { ...video, verdict: failure ?? video.verdict, attempts };
  }
  const unread = Object.entries({ frames, sound }).flatMap(([name, half]) =>
    half?.verdict && half.verdict.reason !== "noSpeech" ? [unreadWarning(name, half.verdict)] : [],
  );
  const warnings = [...(video.warnings ?? []), ...unread];
  return {
    text: describe(frames?.text, sound?.text, maxChars),
    transcript: sound?.text,
    language: sound?.language,
    model: read.map((half) => half?.model).join(" + "),
    cached: read.every((half) => half?.cached) || undefined,
    durationSeconds: video.durationSeconds,
    segments: sound?.segments,
    gaps: sound?.gaps,
    warnings: warnings.length > 0 ? warnings : undefined,
    attempts,
  };
}

export function unreadWarning(half: string, { reason, message }: Verdict): string {
  return `Its ${half} went unread (${reason}). ${message}`;
}

function routed(half: Finding | undefined, route: "frames" | "sound"): Attempt[] {
  return (half?.attempts ?? []).map((attempt) => ({ ...attempt, route }));
}

/** Where both cannot be whole, each gets at least half of `maxChars`. The whole speech is in `transcript`. */
function describe(seen: string | undefined, heard: string | undefined, maxChars: number): string {
  const speech = heard ? `\nSpeech: ${heard}` : "";
  const picture = seen ? cutText(seen, Math.max(Math.ceil(maxChars / 2), maxChars - speech.length)) : "";
  return cutText(`${picture}${speech}`.trim(), maxChars);
}

import type { Attempt } from "../attempt.ts";
import { cutText } from "../text.ts";
import { outcomeOf } from "../verdict.ts";
import { type Finding, remarksOf, unreadWarning, withinMaxChars } from "./finding.ts";

/** Nothing is lost for these: there was nothing to read. */
const nothingThere: Record<string, string> = { sound: "noSpeech", screens: "empty" };

type Halves = Partial<Record<"frames" | "sound" | "screens", Finding>>;

/** A video from what its frames show, its sound says and its screens spell out. Any of them is enough for a result. */
export function joinHalves(video: Finding, halves: Halves, maxChars = Infinity): Finding {
  const { frames, sound, screens } = halves;
  const attempts = [
    ...video.attempts,
    ...routed(frames, "frames"),
    ...routed(sound, "sound"),
    ...routed(screens, "frames"),
  ];
  const read = [frames, sound, screens].filter((half) => half?.text);
  if (read.length === 0) {
    const verdicts = [video.verdict, frames?.verdict, sound?.verdict];
    const failure = verdicts.find((verdict) => verdict && outcomeOf(verdict) === "failed");
    return { ...video, verdict: failure ?? video.verdict, attempts };
  }
  const warnings = Object.entries(halves).flatMap(([name, { verdict }]) =>
    verdict && verdict.reason !== nothingThere[name] ? unreadWarning(`Its ${name}`, verdict) : [],
  );
  const described = describe(frames?.text, sound?.text, maxChars);
  return {
    text: [described.text, screens?.text].filter(Boolean).join("\n\n"),
    transcript: sound?.text,
    language: sound?.language,
    model: read
      .filter((half) => half !== screens || half?.model !== frames?.model)
      .map((half) => half?.model)
      .join(" + "),
    cached: read.every((half) => half?.cached) || undefined,
    durationSeconds: video.durationSeconds,
    segments: sound?.segments,
    gaps: sound?.gaps,
    ocr: screens?.ocr ?? frames?.ocr,
    ...remarksOf(video, { warnings }, frames, sound, screens, described),
    attempts,
  };
}

function routed(half: Finding | undefined, route: "frames" | "sound"): Attempt[] {
  return (half?.attempts ?? []).map((attempt) => ({ ...attempt, route }));
}

/** Where both cannot be whole, each gets at least half of `maxChars`. The whole speech is in `transcript`. */
function describe(seen = "", heard: string | undefined, maxChars: number): ReturnType<typeof withinMaxChars> {
  const speech = heard ? `\nSpeech: ${heard}` : "";
  const picture = cutText(seen, Math.max(Math.ceil(maxChars / 2), maxChars - speech.length));
  return { ...withinMaxChars(seen + speech, maxChars, true), text: cutText(picture + speech, maxChars) };
}

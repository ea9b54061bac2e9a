import { findSpeech, framesPerSecond } from "./loudness.ts";

/** Short enough to spread over many workers, and long enough that seams are rare. */
const longestPartSeconds = 120;
/** The other parts wait for this one to settle the language. */
const firstPartSeconds = 30;
/** How far back from a part's longest length its seam may lie. */
const searchSeconds = 15;
/** Longer than the gap inside a word, as before a "p". */
const pauseFrames = 0.4 * framesPerSecond;
/** Kept before the first speech, since a soft start is under the gate; and the least that a seam leaves over. */
const marginFrames = 2 * framesPerSecond;

/** From one frame up to another. */
interface Span {
  start: number;
  end: number;
}

/** Divides a recording at its pauses, and leaves out the parts that hold no speech. */
export function spansBetweenPauses(levels: Float32Array, maxPartSeconds: number): Span[] {
  const spans: Span[] = [];
  for (let start = 0; start < levels.length; ) {
    const seconds = Math.min(maxPartSeconds, spans.length === 0 ? firstPartSeconds : longestPartSeconds);
    const end = seamAfter(levels, start, Math.max(1, Math.floor(seconds * framesPerSecond)));
    const speech = findSpeech(levels.subarray(start, end));
    if (spans.length === 0 && speech > 2 * marginFrames) {
      start += speech - marginFrames;
      continue;
    }
    if (speech !== -1) spans.push({ start, end });
    start = end;
  }
  return spans;
}

/** Like `spansBetweenPauses`, for one of several voices. These are cut however short they are, so one that fits is not. */
export function spansOfVoice(levels: Float32Array, maxPartSeconds: number): Span[] {
  const spans = spansBetweenPauses(levels, maxPartSeconds);
  const whole = { start: spans[0]?.start ?? 0, end: spans.at(-1)?.end ?? Number.POSITIVE_INFINITY };
  return whole.end - whole.start <= Math.min(maxPartSeconds, longestPartSeconds) * framesPerSecond ? [whole] : spans;
}

/** The middle of the quietest stretch near the end of the allowed length; of equals, the last. */
function seamAfter(levels: Float32Array, start: number, maxFrames: number): number {
  if (levels.length - start <= maxFrames) return levels.length;

  const earliest = start + Math.ceil(Math.max((maxFrames * 2) / 3, maxFrames - searchSeconds * framesPerSecond));
  const latest = Math.min(start + maxFrames, levels.length - marginFrames);
  let best = { frame: earliest, loudness: Number.POSITIVE_INFINITY };
  for (let frame = earliest; frame <= latest; frame++) {
    const loudness = loudnessAround(levels, frame);
    if (loudness <= best.loudness) best = { frame, loudness };
  }
  return best.frame;
}

/** Nearer frames weigh more, so that in a pause shorter than the window the seam still falls at its middle. */
function loudnessAround(levels: Float32Array, frame: number): number {
  let total = 0;
  for (let distance = 0; distance < pauseFrames / 2; distance++) {
    total += ((levels[frame - 1 - distance] ?? 0) + (levels[frame + distance] ?? 0)) * (pauseFrames / 2 - distance);
  }
  return total;
}

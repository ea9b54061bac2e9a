import type { Stream } from "../probe.ts";
import { framesPerSecond, silentDb, speechThreshold } from "./loudness.ts";
import { readSamples, type Sound } from "./sound.ts";
import { sampleRate } from "./wav.ts";

/** Codecs delay the same sound by different amounts, up to about this. */
const maxLagSamples = 0.2 * sampleRate;
/** Over a second, a copy is at least this alike. One voice of a mix is less so, and unrelated speech far less. */
const [copyCorrelation, mixCorrelation] = [0.85, 0.35];
/** Sound this many times fainter than it is elsewhere has only leaked in, and would not be understood. */
const leakFactor = 5;
/** A second with less speech than this holds no word. */
const leastSpokenFrames = 8;
/** What is this far under a track's loudest second is breath and room, which codecs do not keep alike. */
const speechRangeDb = 35;

interface Tagged {
  mixed: Sound;
  stream: Stream;
}

/** A dub is marked as one, or as another language, and speaks when the original does. People in a call take turns. */
export function isDubOf(track: Tagged, original: Tagged): boolean {
  const languages = [track, original].map(({ stream }) => stream.tags.language ?? "und");
  const isOtherLanguage = !languages.includes("und") && languages[0] !== languages[1];
  if (track.stream.disposition.comment || !(isOtherLanguage || track.stream.disposition.dub)) return false;

  const [own, theirs] = [spokenSeconds(track.mixed), spokenSeconds(original.mixed)];
  const shared = [...own.keys()].filter((second) => theirs.has(second));
  return shared.length >= 0.6 * Math.max(own.size, theirs.size);
}

/** How one sound stands in another: this many samples later, and this many times louder. */
export interface Match {
  lag: number;
  gain: number;
}

/** Set if every second of speech in `part` can be heard in `whole` too: as a copy, or as one voice of a mix. */
export async function findWithin(whole: Sound, part: Sound): Promise<Match | undefined> {
  const spoken = [...spokenSeconds(part)].sort(([, a], [, b]) => b - a).map(([second]) => second * sampleRate);
  if (spoken[0] === undefined) return undefined;
  const lag = await findLag(whole, part, spoken[0]);

  const copyGains: number[] = [];
  const mixGains: number[] = [];
  for (const start of spoken) {
    const own = await readSamples(part, start, sampleRate);
    const { correlation, gain } = compare(own, await readSamples(whole, start + lag, sampleRate));
    if (correlation < mixCorrelation) return undefined;
    (correlation < copyCorrelation ? mixGains : copyGains).push(gain);
  }
  const usual = copyGains.sort((a, b) => a - b)[copyGains.length >> 1];
  if (usual === undefined || (copyGains[0] as number) * leakFactor < (copyGains.at(-1) as number)) return undefined;
  // Where the two differ, the louder is the one with another voice in it.
  return mixGains.every((gain) => gain > usual * 0.9) ? { lag, gain: usual } : undefined;
}

/** A frame that is louder than this is more than breath and room. */
export function spokenThreshold({ levels }: Sound, rangeDb = speechRangeDb): number {
  return Math.max(speechThreshold(levels), levels.reduce((a, b) => Math.max(a, b), silentDb) - rangeDb);
}

/** The seconds that hold speech, each with the level of its loudest frame. */
export function spokenSeconds(sound: Sound): Map<number, number> {
  const { levels } = sound;
  const threshold = spokenThreshold(sound);
  const seconds = new Map<number, number>();
  for (let start = 0; start < levels.length; start += framesPerSecond) {
    const loud = levels.subarray(start, start + framesPerSecond).filter((level) => level > threshold);
    if (loud.length >= leastSpokenFrames) seconds.set(start / framesPerSecond, Math.max(...loud));
  }
  return seconds;
}

/** How many samples later `whole` has the second of `part` that starts there. */
async function findLag(whole: Sound, part: Sound, start: number): Promise<number> {
  const wanted = await readSamples(part, start, sampleRate);
  const around = await readSamples(whole, start - maxLagSamples, sampleRate + 2 * maxLagSamples);
  let best = { lag: 0, score: 0 };
  for (let shift = 0; shift <= 2 * maxLagSamples; shift++) {
    const score = compare(wanted, around.subarray(shift), 5).correlation;
    if (score > best.score) best = { lag: shift - maxLagSamples, score };
  }
  return best.lag;
}

interface Likeness {
  /** From 0 to 1. */
  correlation: number;
  /** How much louder the second is. */
  gain: number;
  /** How much of the first is in the second. It is negative if that has it upside down. */
  share: number;
}

/** A `step` above 1 trades precision for speed. */
export function compare(a: Int16Array, b: Int16Array, step = 1): Likeness {
  let [product, energyA, energyB] = [0, 0, 0];
  for (let index = 0; index < a.length; index += step) {
    const x = a[index] as number;
    const y = b[index] as number;
    product += x * y;
    energyA += x * x;
    energyB += y * y;
  }
  return {
    correlation: Math.abs(product) / (Math.sqrt(energyA * energyB) || 1),
    gain: Math.sqrt(energyB / energyA),
    share: product / (energyA || 1),
  };
}

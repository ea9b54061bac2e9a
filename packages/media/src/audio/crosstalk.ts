import type { Workspace } from "../workspace.ts";
import { findSpeech, silentDb, speechThreshold } from "./loudness.ts";
import { overlay } from "./overlay.ts";
import type { Sound } from "./sound.ts";

/** Both ways together. Two microphones that hear one room differ by less, and the two ends of a call by far more. */
const leastSeparationDb = 20;
/** What seems to leak louder than this is a voice that never stops while the other speaks. */
const maxLeakDb = -6;
/** A line's echo comes back within half a second. */
const maxEchoFrames = 25;
/** Sound that stands this far above what the other voice would leak is a channel's own. */
const ownDb = 9;
/** Kept around a channel's own sound, for the soft start and end of a word. */
const marginFrames = 12;
/** How long a leak may ring on in a room. */
const ringFrames = 5;
const maxSampledFrames = 2000;
const steadyDb = 3;
/** A syllable. */
const leastOverlapFrames = 8;
/** Speech falls this far between its words, and an instrument that plays on does not. */
const pauseDepthDb = 20;

/** How one channel's voice shows in another: this much louder, which is negative, and this much later. */
interface Leak {
  db: number;
  lagFrames: number;
  /** Whether the other channel follows the voice that closely most of the time, as it does not by chance. */
  isSteady: boolean;
  /** The voice's own. */
  levels: Float32Array;
}

/**
 * Given channels with sound in them, gives one for each voice, with the others' crosstalk silenced so that nothing is
 * written down twice. Gives nothing where they do not keep voices apart, as with a room in stereo or dual mono.
 */
export async function separateVoices(channels: readonly Sound[], workspace: Workspace): Promise<Sound[] | undefined> {
  const leaks = leaksAmong(channels.map(({ levels }) => levels));
  if (!leaks) return undefined;

  const layers = channels
    .map((sound, to) => ({ sound, muted: leakedFrames(sound.levels, leaks[to] ?? []) }))
    .filter(({ sound, muted }) => findSpeech(sound.levels.map((level, at) => (muted[at] ? silentDb : level))) !== -1);
  if (layers.length < 2) return undefined;

  const voices: Sound[] = [];
  for (const layer of layers) voices.push(layer.muted.includes(1) ? await overlay([layer], workspace) : layer.sound);
  return voices;
}

/** Whether channels, given by their levels, each hold a voice of their own, and two of those speak at the same time. */
export function talkAtOnce(all: readonly Float32Array[]): boolean {
  const channels = all.filter((levels) => findSpeech(levels) !== -1);
  const leaks = leaksAmong(channels);
  // A voice that is too loud in another channel to be silenced there would be written twice.
  if (!leaks || leaks.flat().some(({ db, isSteady }) => db > maxLeakDb && isSteady)) return false;

  const speaking = new Uint8Array(channels[0]?.length ?? 0);
  for (const [to, levels] of channels.entries()) {
    if (!pausesLikeSpeech(levels)) continue;
    const [threshold, muted] = [speechThreshold(levels), leakedFrames(levels, leaks[to] ?? [])];
    for (const [at, level] of levels.entries()) if (level > threshold && !muted[at]) (speaking[at] as number)++;
  }
  return speaking.filter((count) => count > 1).length >= leastOverlapFrames;
}

function pausesLikeSpeech(levels: Float32Array): boolean {
  const threshold = speechThreshold(levels);
  const sorted = levels.slice(findSpeech(levels), levels.findLastIndex((level) => level > threshold) + 1).sort();
  return (sorted.at(-1) ?? silentDb) - (sorted[Math.floor(sorted.length / 7)] ?? 0) >= pauseDepthDb;
}

/** For each channel, what the others leak into it. Unset unless there are several, which all keep apart. */
function leaksAmong(channels: readonly Float32Array[]): Leak[][] | undefined {
  if (channels.length < 2) return undefined;
  const leaks = channels.map((to) => channels.map((from) => (from === to ? undefined : leakOf(from, to))));
  const db = (from: number, to: number): number => leaks[to]?.[from]?.db ?? silentDb;
  const areApart = channels.every((_, a) => channels.every((_, b) => db(a, b) + db(b, a) <= -leastSeparationDb));
  return areApart ? leaks.map((into) => into.filter((leak) => leak !== undefined)) : undefined;
}

/** While one voice is at its loudest, the least that another channel holds is what leaks into it. */
function leakOf(from: Float32Array, to: Float32Array): Leak {
  const threshold = speechThreshold(from);
  const spoken = from.filter((level) => level > threshold).sort();
  const loudDb = spoken[Math.floor(spoken.length / 2)] ?? 0;
  const loudFrames = [...from.keys()].filter((frame) => (from[frame] as number) >= loudDb);
  const sampled = loudFrames.filter((_, index) => index % Math.ceil(loudFrames.length / maxSampledFrames) === 0);

  let most: Leak = { db: silentDb, lagFrames: 0, isSteady: false, levels: from };
  for (let lagFrames = 0; lagFrames <= maxEchoFrames; lagFrames++) {
    const gains = Float32Array.from(sampled, (at) => (to[at + lagFrames] ?? silentDb) - (from[at] as number)).sort();
    const db = gains[Math.floor(gains.length / 10)] ?? silentDb;
    const isSteady = (gains[gains.length >> 1] ?? 0) - db < steadyDb;
    if (db > most.db) most = { db, lagFrames, isSteady, levels: from };
  }
  return most;
}

/** The frames with sound in them that the other voices' leaks explain, and that lie away from any that they do not. */
function leakedFrames(levels: Float32Array, leaks: readonly Leak[]): Uint8Array {
  const others = leaks.filter(({ db }) => db <= maxLeakDb);
  const threshold = speechThreshold(levels);
  const muted = new Uint8Array(levels.length);
  const own: number[] = [];
  for (const [frame, level] of levels.entries()) {
    if (level <= threshold) continue;
    const isLeak = others.some((other) => {
      const at = frame - other.lagFrames;
      const cause = other.levels.subarray(Math.max(at - ringFrames, 0), Math.max(at + 2, 0));
      return cause.some((causeDb) => level < causeDb + other.db + ownDb);
    });
    if (isLeak) muted.fill(1, Math.max(frame - marginFrames, 0), frame + marginFrames);
    else own.push(frame);
  }
  for (const frame of own) muted.fill(0, Math.max(frame - marginFrames, 0), frame + marginFrames);
  return muted;
}

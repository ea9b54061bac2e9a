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

/** How one channel's voice shows in another: this much louder, which is negative, and this much later. */
interface Leak {
  db: number;
  lagFrames: number;
}

/**
 * Given channels with sound in them, gives one for each voice, with the others' crosstalk silenced so that nothing is
 * written down twice. Gives nothing where they do not keep voices apart, as with a room in stereo or dual mono.
 */
export async function separateVoices(channels: readonly Sound[], workspace: Workspace): Promise<Sound[] | undefined> {
  if (channels.length < 2) return undefined;
  const leaks = channels.map((from) => channels.map((to) => leakOf(from.levels, to.levels)));
  const leak = (from: number, to: number): Leak => leaks[from]?.[to] as Leak;
  const areApart = (a: number, b: number): boolean => a === b || leak(a, b).db + leak(b, a).db <= -leastSeparationDb;
  if (!channels.every((_, a) => channels.every((_, b) => areApart(a, b)))) return undefined;

  const layers = channels
    .map((sound, to) => {
      const others = channels.flatMap(({ levels }, from) =>
        from === to || leak(from, to).db > maxLeakDb ? [] : [{ levels, ...leak(from, to) }],
      );
      return { sound, muted: leakedFrames(sound.levels, others) };
    })
    .filter(({ sound, muted }) => findSpeech(sound.levels.map((level, at) => (muted[at] ? silentDb : level))) !== -1);
  if (layers.length < 2) return undefined;

  const voices: Sound[] = [];
  for (const layer of layers) voices.push(layer.muted.includes(1) ? await overlay([layer], workspace) : layer.sound);
  return voices;
}

/** While one voice is at its loudest, the least that another channel holds is what leaks into it. */
function leakOf(from: Float32Array, to: Float32Array): Leak {
  const threshold = speechThreshold(from);
  const spoken = from.filter((level) => level > threshold).sort();
  const loudDb = spoken[Math.floor(spoken.length / 2)] ?? 0;
  const loudFrames = [...from.keys()].filter((frame) => (from[frame] as number) >= loudDb);
  const sampled = loudFrames.filter((_, index) => index % Math.ceil(loudFrames.length / maxSampledFrames) === 0);

  let most: Leak = { db: silentDb, lagFrames: 0 };
  for (let lagFrames = 0; lagFrames <= maxEchoFrames; lagFrames++) {
    const gains = Float32Array.from(sampled, (at) => (to[at + lagFrames] ?? silentDb) - (from[at] as number)).sort();
    const db = gains[Math.floor(gains.length / 10)] ?? silentDb;
    if (db > most.db) most = { db, lagFrames };
  }
  return most;
}

/** The frames with sound in them that the other voices' leaks explain, and that lie away from any that they do not. */
function leakedFrames(levels: Float32Array, others: readonly (Leak & { levels: Float32Array })[]): Uint8Array {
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

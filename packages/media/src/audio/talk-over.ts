import type { Workspace } from "../workspace.ts";
import { compare, type Match, spokenSeconds, spokenThreshold } from "./likeness.ts";
import { frameSamples, framesPerSecond, levelsOf } from "./loudness.ts";
import { readSamples, type Sound, SoundWriter, secondsOf } from "./sound.ts";
import { sampleRate } from "./wav.ts";

/** A codec keeps a frame's level closer than this, though it may spread a sound over the frames beside it. */
const ownDb = 6;
const spreadFrames = 2;
/** A frame that is this like the known one is only that made louder, as a compressor does. */
const sameFrom = 0.6;
/** A second that leaves this many times more than the codecs usually do has the voice in it too. */
const talksOnFrom = 4;
/** Fewer in a second are no word. */
const leastOwnFrames = 3;
/** What is this far under the loudest frame is breath and room, which codecs do not keep alike. */
const speechRangeDb = 45;
/** A voice that has this little to say while the other is silent would not be heard in their mix. */
const leastOverlap = 0.6;

/**
 * The voice that talks over `known` in a mix, if one does. It shows in the gaps between the known words. A model would
 * hear only the louder, so the known one is taken out by its waveform.
 */
export async function voiceOver(
  mix: Sound,
  known: Sound,
  match: Match,
  workspace: Workspace,
): Promise<Sound | undefined> {
  const own = await secondsBeyond(mix, known, match);
  const spoken = spokenSeconds(known);
  const overlapping = own.filter((second) => spoken.has(second));
  if (own.length === 0 || overlapping.length < leastOverlap * own.length) return undefined;

  const heard = await withNeighbours(own, [...spoken.keys()], mix, known, match);
  using writer = new SoundWriter(workspace);
  for (let second = 0; second < secondsOf(mix); second++) {
    workspace.signal?.throwIfAborted();
    // Elsewhere only the codecs' noise would be left, which a model can take for the known voice whispering.
    if (!heard.has(second)) {
      writer.skip(1);
      continue;
    }
    const [all, part] = await secondOf(second, mix, known, match.lag);
    const { share } = compare(part, all);
    writer.write(all.map((sample, at) => Math.max(-32_768, Math.min(sample - share * (part[at] as number), 32_767))));
  }
  return writer.finish();
}

/** The seconds in which the mix has a voice's sound that the known one does not explain. */
async function secondsBeyond(mix: Sound, known: Sound, { lag, gain }: Match): Promise<number[]> {
  const threshold = spokenThreshold(mix, speechRangeDb);
  const marginDb = 20 * Math.log10(gain) + ownDb;
  const seconds: number[] = [];
  for (let second = 0; second < secondsOf(mix); second++) {
    if (!mix.levels.subarray(second * framesPerSecond, (second + 1) * framesPerSecond).some((it) => it > threshold))
      continue;
    const [all, part] = await muffledSecondOf(second, mix, known, lag);
    const causes = levelsOf(part);
    const own = levelsOf(all).filter((level, frame) => {
      const near = causes.slice(Math.max(frame - spreadFrames, 0), frame + spreadFrames + 1);
      if (level <= threshold || level <= Math.max(...near) + marginDb) return false;
      const range = [frame * frameSamples, (frame + 1) * frameSamples];
      return compare(part.subarray(...range), all.subarray(...range)).correlation < sameFrom;
    });
    if (own.length >= leastOwnFrames) seconds.push(second);
  }
  return seconds;
}

/** It may talk on with no gap to show in. */
async function withNeighbours(
  own: number[],
  spoken: number[],
  mix: Sound,
  known: Sound,
  { lag }: Match,
): Promise<Set<number>> {
  const leftovers = new Map<number, number>();
  for (const second of spoken) {
    leftovers.set(second, 1 - compare(...(await muffledSecondOf(second, mix, known, lag))).correlation ** 2);
  }
  const usual = [...leftovers.values()].sort((a, b) => a - b)[leftovers.size >> 2] ?? 0;
  const heard = new Set(own);
  // A set's iterator also comes to what is added on the way.
  for (const second of heard) {
    for (const near of [second - 1, second + 1]) if ((leftovers.get(near) ?? 0) > talksOnFrom * usual) heard.add(near);
  }
  return heard;
}

function secondOf(second: number, mix: Sound, known: Sound, lag: number): Promise<[Int16Array, Int16Array]> {
  const start = second * sampleRate;
  return Promise.all([readSamples(mix, start, sampleRate), readSamples(known, start - lag, sampleRate)]);
}

async function muffledSecondOf(...which: Parameters<typeof secondOf>): Promise<[Int16Array, Int16Array]> {
  const [all, part] = await secondOf(...which);
  return [muffled(all), muffled(part)];
}

/** Keeps what is under about 1 kHz. A copy at a low bit rate lacks the hiss of an "s", and that is no other voice. */
function muffled(samples: Int16Array): Int16Array {
  let [once, twice] = [0, 0];
  return samples.map((sample) => {
    once += (sample - once) / 3;
    twice += (once - twice) / 3;
    return twice;
  });
}

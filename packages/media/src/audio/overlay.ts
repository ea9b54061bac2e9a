import type { Workspace } from "../workspace.ts";
import { frameSamples, silentDb } from "./loudness.ts";
import { readSamples, type Sound, SoundWriter, sampleCountOf } from "./sound.ts";
import { sampleRate } from "./wav.ts";

export interface Layer {
  sound: Sound;
  startSample?: number;
  /** For each frame of the sound, whether to leave it out. Only for a layer that starts at zero. */
  muted?: Uint8Array;
}

const blockSeconds = 4;
const blockSamples = blockSeconds * sampleRate;

/** Adds sounds up into a new one: end to end, or on top of each other. */
export async function overlay(layers: readonly Layer[], workspace: Workspace): Promise<Sound> {
  using writer = new SoundWriter(workspace);
  const total = Math.max(...layers.map(({ sound, startSample = 0 }) => startSample + sampleCountOf(sound)));
  for (let start = 0; start < total; start += blockSamples) {
    workspace.signal?.throwIfAborted();
    const count = Math.min(blockSamples, total - start);
    const audible = layers.filter(({ sound, startSample = 0 }) => isAudible(sound, start - startSample, count));
    if (audible.length === 0 && count === blockSamples) {
      writer.skip(blockSeconds);
      continue;
    }
    const sum = new Int16Array(count);
    for (const { sound, startSample = 0, muted } of audible) {
      const samples = await readSamples(sound, start - startSample, count);
      for (let index = 0; index < count; index++) {
        if (muted?.[Math.floor((start + index) / frameSamples)]) continue;
        sum[index] = Math.max(-32_768, Math.min((sum[index] as number) + (samples[index] as number), 32_767));
      }
    }
    writer.write(sum);
  }
  return writer.finish();
}

function isAudible({ levels }: Sound, start: number, count: number): boolean {
  const [first, last] = [Math.floor(start / frameSamples), Math.ceil((start + count) / frameSamples)];
  if (last <= 0 || first > levels.length) return false;
  // The samples after the last whole frame have no level.
  return last > levels.length || levels.subarray(Math.max(first, 0), last).some((level) => level > silentDb);
}

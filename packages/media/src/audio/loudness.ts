import { sampleRate } from "./wav.ts";

/** Loudness is measured in frames of 20 ms, in decibels below full scale. */
export const framesPerSecond = 50;
export const frameSamples = sampleRate / framesPerSecond;

/** Anything this loud is heard out, however steady: it may be speech under noise or music. */
const plainlyAudibleDb = -42;
const inaudibleDb = -80;
/** Quiet speech rises this far above its background. Hiss and hum do not. */
const riseDb = 8;
/** The shortest word is longer than this, and a click is shorter. */
const minSpeechFrames = 5;

/** The level of digital silence. */
export const silentDb = -110;

/** The level of each whole frame. The mean is taken out, so that a microphone's DC offset is not sound. */
export function levelsOf(samples: Int16Array): number[] {
  const levels: number[] = [];
  for (let start = 0; start + frameSamples <= samples.length; start += frameSamples) {
    let sum = 0;
    let squares = 0;
    for (let index = start; index < start + frameSamples; index++) {
      const sample = samples[index] as number;
      sum += sample;
      squares += sample * sample;
    }
    const variance = squares / frameSamples - (sum / frameSamples) ** 2;
    levels.push(variance > 0.01 ? 10 * Math.log10(variance / 2 ** 30) : silentDb);
  }
  return levels;
}

/** The frame at which speech first starts, or -1. It errs towards speech, since a miss loses the user's words. */
export function findSpeech(levels: Float32Array): number {
  const threshold = speechThreshold(levels);
  let run = 0;
  const end = levels.findIndex((level) => {
    run = level > threshold ? run + 1 : 0;
    return run === minSpeechFrames;
  });
  return end === -1 ? -1 : end + 1 - minSpeechFrames;
}

/** A frame that is louder than this may be speech. */
export function speechThreshold(levels: Float32Array): number {
  return Math.min(Math.max(backgroundOf(levels) + riseDb, inaudibleDb), plainlyAudibleDb);
}

/** The level of the quieter moments, past the digital silence with which recorders and codecs begin and end. */
function backgroundOf(levels: Float32Array): number {
  const isSound = (level: number): boolean => level > inaudibleDb;
  const sorted = levels.slice(levels.findIndex(isSound), levels.findLastIndex(isSound) + 1).sort();
  return sorted[Math.floor(sorted.length / 10)] ?? inaudibleDb;
}

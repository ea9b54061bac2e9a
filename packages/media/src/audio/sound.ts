import { closeSync, ftruncateSync, openSync, writeSync } from "node:fs";
import { rm } from "node:fs/promises";
import type { LocalFile } from "@mediabus/core/files";
import { readRange } from "../file-source.ts";
import type { Faults } from "../losses.ts";
import { scratchPath, type Workspace } from "../workspace.ts";
import { findSpeech, framesPerSecond, levelsOf, silentDb } from "./loudness.ts";
import { bytesPerSecond, sampleRate, samplesOf, wavHeader, wavHeaderBytes } from "./wav.ts";

const longGapSeconds = 600;

/** Decoded sound, on the clock that a player shows. */
export interface Sound {
  /** 16 kHz mono, 16 bits a sample, after a header of 44 bytes. */
  wav: LocalFile;
  /** The loudness of each frame. */
  levels: Float32Array;
}

/** What one of the files in a file holds. */
export interface Decoded extends Faults {
  /** At least one, which may be silent or empty. */
  voices: Sound[];
  codec?: string;
  /** Whether any decoder would get all of the sound from it, at the right times. */
  isPlain: boolean;
  cancelsInMono?: boolean;
  hasOtherStreams?: boolean;
  complaints?: string;
}

export const sampleCountOf = ({ wav }: Sound): number => (wav.bytes - wavHeaderBytes) / 2;
export const secondsOf = (sound: Sound): number => sampleCountOf(sound) / sampleRate;
export const holdsSpeech = ({ levels }: Sound): boolean => findSpeech(levels) !== -1;

/** Whether it is long only for holding nothing, so that to copy or send it whole would cost far more than its source. */
export function isMostlyGap({ levels }: Sound): boolean {
  const emptyFrames = levels.reduce((count, level) => count + Number(level === silentDb), 0);
  return emptyFrames > Math.max(levels.length / 2, longGapSeconds * framesPerSecond);
}

/** Always `count` samples: silence stands for what lies before the start or past the end. */
export async function readSamples({ wav }: Sound, start: number, count: number): Promise<Int16Array> {
  const samples = new Int16Array(count);
  const from = Math.max(start, 0);
  if (from >= start + count) return samples;
  const bytes = await readRange(wav.path, wavHeaderBytes + 2 * from, wavHeaderBytes + 2 * (start + count));
  samples.set(samplesOf(bytes), from - start);
  return samples;
}

export async function discard(sounds: readonly Sound[]): Promise<void> {
  for (const { wav } of sounds) await rm(wav.path);
}

/**
 * Writes and measures a sound. Digital silence is left as a hole in the file, so a gap of hours takes no disk. The
 * writes are synchronous so that a decoder cannot run ahead of the disk and fill our memory.
 */
export class SoundWriter implements Disposable {
  readonly #path: string;
  readonly #descriptor: number;
  readonly #levels: number[] = [];
  #dataBytes = 0;

  constructor(workspace: Workspace) {
    this.#path = scratchPath(workspace, "wav");
    this.#descriptor = openSync(this.#path, "w");
  }

  /** Takes whole frames, but for the last time. */
  write(samples: Int16Array): void {
    if (samples.some(Boolean)) {
      const bytes = new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
      for (let done = 0; done < bytes.length; ) {
        done += writeSync(this.#descriptor, bytes, done, bytes.length - done, wavHeaderBytes + this.#dataBytes + done);
      }
    }
    this.#dataBytes += samples.byteLength;
    for (const level of levelsOf(samples)) this.#levels.push(level);
  }

  skip(wholeSeconds: number): void {
    this.#dataBytes += wholeSeconds * bytesPerSecond;
    for (let frame = 0; frame < wholeSeconds * framesPerSecond; frame++) this.#levels.push(silentDb);
  }

  finish(): Sound {
    const bytes = wavHeaderBytes + this.#dataBytes;
    ftruncateSync(this.#descriptor, bytes);
    writeSync(this.#descriptor, wavHeader(this.#dataBytes), 0, wavHeaderBytes, 0);
    return { wav: { path: this.#path, contentType: "audio/wav", bytes }, levels: Float32Array.from(this.#levels) };
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}

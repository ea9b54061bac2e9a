import { appendFileSync, writeSync } from "node:fs";
import { levelsOf } from "./loudness.ts";
import { bytesPerSecond, samplesOf, wavHeader, wavHeaderBytes } from "./wav.ts";

/**
 * Takes ffmpeg's mono or stereo WAV as it comes, and writes it as mono a second at a time, measuring it on the way.
 * The writes are synchronous so that ffmpeg cannot run ahead of the disk and fill our memory.
 */
export class MonoWriter {
  readonly levels: number[] = [];
  dataBytes = 0;
  /** Whether a plain mix of the channels, as a vendor would make, would have silenced some of the sound. */
  cancels = false;
  readonly #descriptor: number;
  #channels = 0;
  #pending = Buffer.alloc(0);

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
    appendFileSync(descriptor, wavHeader(0));
  }

  write(chunk: Buffer): void {
    this.#pending = Buffer.concat([this.#pending, chunk]);
    if (this.#channels === 0) {
      if (this.#pending.length < wavHeaderBytes) return;
      this.#channels = this.#take(wavHeaderBytes).readUInt16LE(22);
    }
    const second = bytesPerSecond * this.#channels;
    while (this.#pending.length >= second) this.#append(this.#take(second));
  }

  end(): void {
    this.#append(this.#pending);
    writeSync(this.#descriptor, wavHeader(this.dataBytes), 0, wavHeaderBytes, 0);
  }

  #take(bytes: number): Buffer {
    const taken = this.#pending.subarray(0, bytes);
    this.#pending = this.#pending.subarray(bytes);
    return taken;
  }

  #append(bytes: Buffer): void {
    const samples = this.#channels === 2 ? this.#mix(samplesOf(bytes)) : samplesOf(bytes);
    appendFileSync(this.#descriptor, new Uint8Array(samples.buffer, 0, samples.byteLength));
    this.dataBytes += samples.byteLength;
    this.levels.push(...levelsOf(samples));
  }

  /** A miswired microphone records one channel upside down. Their difference is then the sound, and their sum none. */
  #mix(stereo: Int16Array): Int16Array {
    const sum = new Int16Array(stereo.length >> 1);
    const difference = new Int16Array(sum.length);
    let sumEnergy = 0;
    let differenceEnergy = 0;
    for (let index = 0; index < sum.length; index++) {
      const left = stereo[2 * index] as number;
      const right = stereo[2 * index + 1] as number;
      sum[index] = (left + right) >> 1;
      difference[index] = (left - right) >> 1;
      sumEnergy += (left + right) ** 2;
      differenceEnergy += (left - right) ** 2;
    }
    const cancels = differenceEnergy > 10 * sumEnergy;
    this.cancels ||= cancels;
    return cancels ? difference : sum;
  }
}

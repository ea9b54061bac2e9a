import { maxSeconds, tooLong } from "../limits.ts";
import type { Workspace } from "../workspace.ts";
import { framesPerSecond, levelsOf, silentDb } from "./loudness.ts";
import { type Sound, SoundWriter } from "./sound.ts";
import type { TimedSamples } from "./timed-samples.ts";
import { bytesPerSecond, sampleRate } from "./wav.ts";

/** Timestamps jitter by less than this, and nobody would notice it in a subtitle. */
const leastGapSeconds = 0.1;
const maxSeparateChannels = 8;

/** Lays a track's samples out on the player's clock, a second at a time, and mixes its channels to mono. */
export class TrackWriter implements Disposable {
  /** How far it has come on that clock. */
  seconds = 0;
  /** Whether the sound starts late or pauses, which a decoder that ignores timestamps would close up. */
  hasGaps = false;
  /** Whether a plain mix of the channels, as a vendor would make, would have silenced some of the sound. */
  cancels = false;
  readonly #workspace: Workspace;
  readonly #keepsChannels: boolean;
  readonly #mixed: SoundWriter;
  #channels: SoundWriter[] = [];
  /** Of each channel, where the channels themselves are not kept. */
  #levels: number[][] = [];
  #channelCount = 0;
  #second = new Uint8Array(0);
  #filled = 0;

  constructor(workspace: Workspace, keepsChannels: boolean) {
    this.#workspace = workspace;
    this.#keepsChannels = keepsChannels;
    this.#mixed = new SoundWriter(workspace);
  }

  /** Samples whose time has passed are appended all the same: to drop them would lose words. */
  write({ seconds, channelCount, bytes }: TimedSamples): void {
    if (this.#channelCount === 0) this.#start(channelCount);
    if (Math.max(seconds, this.seconds) > maxSeconds) throw tooLong();
    if (seconds - this.seconds > leastGapSeconds) this.#pause(Math.round((seconds - this.seconds) * sampleRate));
    this.#append(bytes);
  }

  finish(): { mixed: Sound; channels: Sound[]; channelLevels: Float32Array[] } {
    if (this.#filled > 0) this.#flush();
    return {
      mixed: this.#mixed.finish(),
      channels: this.#channels.map((channel) => channel.finish()),
      channelLevels: this.#levels.map((levels) => Float32Array.from(levels)),
    };
  }

  [Symbol.dispose](): void {
    for (const writer of [this.#mixed, ...this.#channels]) writer[Symbol.dispose]();
  }

  #start(channelCount: number): void {
    this.#channelCount = channelCount;
    this.#second = new Uint8Array(bytesPerSecond * channelCount);
    if (channelCount === 1 || channelCount > maxSeparateChannels) return;
    if (this.#keepsChannels)
      this.#channels = Array.from({ length: channelCount }, () => new SoundWriter(this.#workspace));
    else this.#levels = Array.from({ length: channelCount }, () => []);
  }

  #pause(sampleCount: number): void {
    this.hasGaps = true;
    const toNextSecond = Math.min(sampleCount, sampleRate - this.#filled / 2 / this.#channelCount);
    const wholeSeconds = Math.floor((sampleCount - toNextSecond) / sampleRate);
    this.#append(new Uint8Array(2 * toNextSecond * this.#channelCount));
    for (const writer of [this.#mixed, ...this.#channels]) writer.skip(wholeSeconds);
    for (const levels of this.#levels) {
      for (let frame = 0; frame < wholeSeconds * framesPerSecond; frame++) levels.push(silentDb);
    }
    this.seconds += wholeSeconds;
    this.#append(new Uint8Array(2 * ((sampleCount - toNextSecond) % sampleRate) * this.#channelCount));
  }

  #append(bytes: Uint8Array): void {
    this.seconds += bytes.length / this.#second.length;
    for (let done = 0; done < bytes.length; ) {
      const fitting = bytes.subarray(done, done + this.#second.length - this.#filled);
      this.#second.set(fitting, this.#filled);
      this.#filled += fitting.length;
      done += fitting.length;
      if (this.#filled === this.#second.length) this.#flush();
    }
  }

  #flush(): void {
    const samples = new Int16Array(this.#second.buffer, 0, this.#filled >> 1);
    const count = this.#channelCount;
    this.#filled = 0;
    this.#mixed.write(count === 1 ? samples : count === 2 ? this.#mixStereo(samples) : average(samples, count));
    for (const [channel, writer] of this.#channels.entries()) writer.write(channelOf(samples, channel, count));
    for (const [channel, levels] of this.#levels.entries())
      levels.push(...levelsOf(channelOf(samples, channel, count)));
  }

  /** A miswired microphone records one channel upside down. Their difference is then the sound, and their sum none. */
  #mixStereo(stereo: Int16Array): Int16Array {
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

function channelOf(samples: Int16Array, channel: number, channelCount: number): Int16Array {
  const own = new Int16Array(samples.length / channelCount);
  for (let at = 0; at < own.length; at++) own[at] = samples[at * channelCount + channel] as number;
  return own;
}

function average(samples: Int16Array, channelCount: number): Int16Array {
  return new Int16Array(samples.length / channelCount).map((_, at) => {
    let sum = 0;
    for (let channel = 0; channel < channelCount; channel++) sum += samples[at * channelCount + channel] as number;
    return sum / channelCount;
  });
}

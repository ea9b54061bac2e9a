import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { generate, mediaTools, synthetic } from "./fixtures.ts";

const rate = 16_000;
/** Each phrase is this long, and one starts every second. */
const phraseSeconds = 0.7;

/**
 * Made-up speech: a phrase each second, in a pitch that glides as no other second's or speaker's does. So any phrase
 * can be found again by its sound, with no model.
 */
export function talk(speaker: number, seconds = 3) {
  const phase = `2*PI*((${150 + 47 * speaker})*t+${9 + speaker}*sin(${5.3 + 1.7 * speaker}*t)+11*sin(1.37*t+${speaker}))`;
  const loudness = `max(0,sin(PI*min(mod(t,1)/${phraseSeconds},1)))*(0.7+0.3*sin(${23 + 4 * speaker}*t))`;
  return `aevalsrc='st(0,${phase});${loudness}*(0.3*sin(ld(0))+0.15*sin(2*ld(0))+0.05*sin(3*ld(0)))':s=${rate}:d=${seconds}:n=320`;
}

/** A file of one speaker. */
export const spoken = (name: string, speaker: number, args: string[] = [], seconds = 3) =>
  generate(name, [...synthetic(talk(speaker, seconds)), ...args]);

/** A filter that moves all from a given second on to later, by its timestamps alone. */
export const jumpAt = (second: number, bySeconds: number) => `asetpts='PTS+gte(T,${second - 0.1})*${bySeconds}/TB'`;

/** What a plain decoder hears: the first track in mono, with no regard for timestamps. */
export async function samplesIn(path: string) {
  const args = ["-v", "error", "-i", path, "-map", "0:a:0", "-ac", "1", "-ar", `${rate}`, "-f", "s16le", "-"];
  const { stdout } = await promisify(execFile)(mediaTools.ffmpegPath, args, { encoding: "buffer", maxBuffer: 1e9 });
  return new Int16Array(new Uint8Array(stdout).buffer);
}

/** The samples of a WAV file that we wrote. */
export const samplesOfWav = async (path: string) =>
  new Int16Array(new Uint8Array((await readFile(path)).subarray(44)).buffer);

/** One speaker's phrases, and the time at which each should start. */
export interface Script {
  speaker: number;
  times: number[];
}

export const from = (start: number, speaker: number, count = 3): Script => ({
  speaker,
  times: Array.from({ length: count }, (_, index) => start + index),
});

/** The times at which a phrase is due and cannot be heard, give or take `slackSeconds`. */
export async function missingFrom(heard: Int16Array, scripts: Script[], slackSeconds = 0.2) {
  const missing: number[] = [];
  for (const { speaker, times } of scripts) {
    const source = await samplesOfWav(await spoken("source.wav", speaker, [], 12));
    for (const [index, time] of times.entries()) {
      const phrase = source.subarray(index * rate, (index + phraseSeconds) * rate);
      const end = (time + slackSeconds) * rate;
      let at = Math.round((time - slackSeconds) * rate);
      while (at < end && likeness(phrase, heard, at) < 0.55) at += 4;
      if (at >= end) missing.push(time);
    }
  }
  return missing;
}

function likeness(phrase: Int16Array, heard: Int16Array, start: number) {
  let [product, own, theirs] = [0, 0, 0];
  for (let index = 0; index < phrase.length; index += 13) {
    const a = phrase[index] ?? 0;
    const b = heard[start + index] ?? 0;
    product += a * b;
    own += a * a;
    theirs += b * b;
  }
  // Far too faint is not heard, however alike.
  return product / Math.sqrt(own * Math.max(theirs, own / 300)) || 0;
}

export const joined = async (...paths: (string | Promise<string>)[]) =>
  Buffer.concat(await Promise.all(paths.map(async (path) => readFile(await path))));

/** Overwrites a tenth of a file, from two fifths of the way in, with bytes that mean nothing. */
export function damaged(bytes: Buffer) {
  const start = Math.floor(bytes.length * 0.4);
  return Buffer.concat([
    bytes.subarray(0, start),
    junk(Math.floor(bytes.length / 10)),
    bytes.subarray(start + Math.floor(bytes.length / 10)),
  ]);
}

export function junk(length: number) {
  let state = 1;
  return Buffer.alloc(length).map(() => {
    state = (state * 48_271) % 0x7fff_ffff;
    return state >> 8;
  });
}

// Conversations that are joined from published clips, so that who speaks when is known.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { frameSamples, framesPerSecond, levelsOf } from "@mediabus/media/audio/loudness";
import { samplesOf, wavHeader } from "@mediabus/media/audio/wav";
import { sharedPath } from "../../support/shared.ts";
import { clips, convert } from "../speech/clips.ts";

export interface Conversation {
  name: string;
  path: string;
  turns: { start: number; end: number; speaker: string }[];
}

/** Clips of one collection and language may or may not be one person's, so a conversation takes only one of them. */
function voicesOf(isHeldOut: boolean) {
  const named = clips.filter(({ path }) => !path.includes("10-speakers")).map(({ path }) => path);
  const world = readdirSync(sharedPath("media/world")).filter((name) => /-0[123]\./.test(name));
  const personOf = (path: string) => /librispeech-\d+|thorsten/.exec(path)?.[0] ?? basename(path);
  const all = [...Map.groupBy([...named, ...world.map((name) => sharedPath("media/world", name))], personOf)];
  return all
    .filter((_, index) => (index % 3 === 2) === isHeldOut)
    .map(([name, paths]) => ({ name, paths, family: /^\w+-(fleurs|cv)/.exec(name)?.[0] ?? name }));
}

/** Cuts a clip at its quietest moments into turns of about 2 to 8 s, with no silence at their ends. */
async function turnsIn(path: string, random: () => number) {
  const samples = samplesOf(
    readFileSync(await convert(["-i", path, "-ac", "1", "-ar", "16000", "-f", "s16le"], "clip")),
  );
  const levels = levelsOf(samples);
  const loud = levels.toSorted((a, b) => b - a)[Math.floor(levels.length / 10)];
  const quietness = (frame: number) => -Math.max(...levels.slice(frame - 3, frame + 4));
  const last = levels.findLastIndex((level) => level > loud - 20) + 3;
  const turns: Int16Array[] = [];
  for (let start = Math.max(levels.findIndex((level) => level > loud - 20) - 3, 0); start < last; ) {
    const earliest = start + Math.round((2 + 4 * random()) * framesPerSecond);
    const places = Array.from({ length: 2 * framesPerSecond }, (_, index) => earliest + index);
    const end = earliest + 3.5 * framesPerSecond > last ? last : places.sort((a, b) => quietness(b) - quietness(a))[0];
    const gain = 10 ** ((-22 - loud) / 20);
    turns.push(
      samples
        .slice(start * frameSamples, end * frameSamples)
        .map((sample) => Math.max(Math.min(sample * gain, 32e3), -32e3)),
    );
    start = end;
  }
  return turns;
}

/** Two to six people. Each takes up to four turns, with 0.1 to 0.6 s between them. Every second one is a poor call. */
export async function conversationOf(seed: number, isHeldOut: boolean): Promise<Conversation> {
  let state = seed * 7919 + 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const shuffled = <Item>(items: Item[], weight = (_: Item) => 1) =>
    items
      .map((item) => ({ item, key: random() * weight(item) }))
      .sort((a, b) => a.key - b.key)
      .map(({ item }) => item);
  const byFamily = Map.groupBy(shuffled(voicesOf(isHeldOut)), ({ family }) => family);
  // A clip of the world's has only one short turn.
  const voices = shuffled(
    [...byFamily.values()].map(([voice]) => voice),
    ({ family }) => (family.endsWith("cv") ? 4 : 1),
  ).slice(0, 2 + (seed % 5));
  const left = new Map<string, Int16Array[]>();
  for (const { name, paths } of voices) {
    const own = [];
    for (const path of paths) own.push(...(await turnsIn(path, random)).slice(0, Math.ceil(4 / paths.length)));
    left.set(name, own);
  }
  const [pieces, turns]: [Int16Array[], Conversation["turns"]] = [[], []];
  for (let at = 0; left.size > 0; ) {
    const [speaker] = shuffled([...left.keys()], (name) => (name === turns.at(-1)?.speaker ? 100 : 1));
    const [gap, sound] = [new Int16Array(Math.round(1600 + 8000 * random())), left.get(speaker).shift()];
    if (left.get(speaker).length === 0) left.delete(speaker);
    const start = at + gap.length / 32_000;
    at += (gap.length + sound.length) / 16_000;
    turns.push({ start, end: at + 0.05, speaker });
    pieces.push(gap, sound);
  }
  const data = Buffer.concat(pieces.map((piece) => new Uint8Array(piece.buffer)));
  const joined = await convert(["-f", "lavfi", "-i", "anullsrc=d=0.01"], "joined.wav");
  writeFileSync(joined, Buffer.concat([wavHeader(data.length), data]));
  const isCall = seed % 2 === 1;
  const encoding = isCall ? ["-af", "highpass=300,lowpass=3400", "-ar", "8000", "-c:a", "pcm_mulaw"] : ["-b:a", "24k"];
  const name = `${isCall ? "call" : "talk"}-${seed}`;
  return { name, path: await convert(["-i", joined, ...encoding], `${name}.${isCall ? "wav" : "ogg"}`), turns };
}

export function meetingsOf(isHeldOut: boolean): Conversation[] {
  const rows = readFileSync(sharedPath("media/speakers/turns.rttm"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(" "));
  return [...Map.groupBy(rows, ([, name]) => name)]
    .filter((_, index) => (index % 3 === 2) === isHeldOut)
    .map(([name, own]) => ({
      name,
      path: sharedPath("media/speakers", `${name}.flac`),
      turns: own.map((row) => ({ start: Number(row[3]), end: Number(row[3]) + Number(row[4]), speaker: row[7] })),
    }));
}

/** Counts the words at whose middle one person speaks, and those that the best one-to-one naming gets right. */
export function scoreSpeakers({ turns }: Conversation, words: { start: number; end: number; speaker: unknown }[]) {
  const pairs = words.flatMap(({ start, end, speaker }) => {
    const speaking = turns.filter((turn) => turn.start <= (start + end) / 2 && (start + end) / 2 < turn.end);
    return speaking.length === 1 ? [[speaking[0].speaker, speaker]] : [];
  });
  const [real, found] = [0, 1].map((side) => [...new Set(pairs.map((pair) => pair[side]))]);
  const shared = real.map((person) => found.map((ours) => pairs.filter(([a, b]) => a === person && b === ours).length));
  const best = (row: number, taken: number[]): number =>
    row === real.length
      ? 0
      : Math.max(
          best(row + 1, taken),
          ...shared[row].map((count, column) =>
            !count || taken.includes(column) ? 0 : count + best(row + 1, [...taken, column]),
          ),
        );
  const count = new Set(words.map(({ speaker }) => speaker)).size;
  return { words: pairs.length, right: best(0, []), people: real.length, count };
}

import type { SpokenWord, ToldSpeakers } from "@mediabus/core/result/told-speakers";
import { framesPerSecond, speechThreshold } from "@mediabus/media/audio/loudness";
import type { Sound } from "@mediabus/media/audio/sound";
import type { Span } from "@mediabus/media/losses";
import type { PacedWorkspace } from "../pacing.ts";
import { assigned, cluster, type Person, type Sample } from "./cluster.ts";
import { Group } from "./group.ts";
import { changeCost, changeCosts, type Phrase, phrasesOf, windowsOver } from "./phrases.ts";
import { printsOf } from "./voice-prints.ts";

export interface Heard {
  /** The recording's tracks or channels that have speech of their own. */
  channels: readonly Sound[];
  words: readonly SpokenWord[];
  count?: number;
  /** Samples of people whom the sender knows. */
  known: readonly (Sound & { name: string })[];
}

type Said = Phrase & Sample;

/** A sample is from another day and microphone, so it is less like its speaker than a speaker is like themself. */
const knownFrom = 0.6;
const wordWindowSeconds = 0.8;

export async function tellSpeakers(heard: Heard, workspace: PacedWorkspace): Promise<ToldSpeakers> {
  const { channels, words, count } = heard;
  const said: Said[] = [];
  for (const [channel, own] of Map.groupBy(words, ({ voice = 0 }) => voice)) {
    const phrases = phrasesOf(own);
    const groups = await groupsOver(channels[channel] as Sound, phrases, workspace);
    for (const [index, phrase] of phrases.entries()) {
      said.push({ ...phrase, group: groups[index] as Group, channel, changeCost: changeCostAt(phrases, index) });
    }
  }
  const rough = cluster(said, count);
  const people = [...new Set(rough)];
  const finer = await byWordAtChanges(said, rough, channels, workspace);
  const speakers = assigned(finer, people).map((person) => people.indexOf(person));
  const speakerOf = new Map(finer.flatMap(({ words }, index) => words.map((word) => [word, speakers[index]] as const)));
  return { speakers: words.map((word) => speakerOf.get(word) ?? 0), names: await recognised(people, heard, workspace) };
}

function changeCostAt(phrases: readonly Phrase[], index: number): number {
  const [before, after] = [phrases[index - 1]?.words.at(-1), phrases[index]?.words[0]];
  return before && after ? changeCost(before, after) : 0;
}

async function groupsOver(sound: Sound, spans: readonly Span[], workspace: PacedWorkspace): Promise<Group[]> {
  const windows = spans.map(windowsOver);
  const prints = (await printsOf(sound, windows.flat(), workspace)).values();
  return windows.map((own) =>
    Group.of(own.map(({ start, end }) => Group.ofWindow(prints.next().value as Float32Array, end - start))),
  );
}

/** A change with no sentence's end to mark it may lie inside either phrase, so their words are heard one by one. */
async function byWordAtChanges(
  said: Said[],
  speakers: Person[],
  channels: Heard["channels"],
  workspace: PacedWorkspace,
): Promise<Said[]> {
  const isVague = (index: number): boolean =>
    index > 0 && speakers[index] !== speakers[index - 1] && (said[index]?.changeCost ?? 0) > changeCosts.atBreak;
  const finer: Said[] = [];
  for (const [index, phrase] of said.entries()) {
    if (phrase.words.length < 2 || !(isVague(index) || isVague(index + 1))) {
      finer.push(phrase);
      continue;
    }
    const windows = phrase.words.map(({ start, end }) => ({
      start: (start + end - wordWindowSeconds) / 2,
      end: (start + end + wordWindowSeconds) / 2,
    }));
    const prints = await printsOf(channels[phrase.channel] as Sound, windows, workspace);
    const words = phrase.words.map((word) => ({ ...word, words: [word] }));
    for (const [place, word] of words.entries()) {
      const group = Group.ofWindow(prints[place] as Float32Array, Math.max(word.end - word.start, 0.05));
      finer.push({ ...phrase, ...word, group, changeCost: changeCostAt(words, place) || phrase.changeCost });
    }
  }
  return finer;
}

/** The names of those whom the sender knows, by their place among the people. */
async function recognised(
  people: Person[],
  { known }: Heard,
  workspace: PacedWorkspace,
): Promise<Record<string, string>> {
  const matches: { name: string; person: number; likeness: number }[] = [];
  for (const sound of known) {
    const threshold = speechThreshold(sound.levels);
    const isLoud = (level: number): boolean => level > threshold;
    const [start, end] = [sound.levels.findIndex(isLoud), sound.levels.findLastIndex(isLoud) + 1];
    const [voice] = await groupsOver(
      sound,
      [{ start: start / framesPerSecond, end: end / framesPerSecond }],
      workspace,
    );
    matches.push(
      ...people.map(({ group }, person) => ({ name: sound.name, person, likeness: group.likeness(voice as Group) })),
    );
  }
  const names: Record<string, string> = {};
  for (const { name, person, likeness } of matches.sort((a, b) => b.likeness - a.likeness)) {
    if (likeness >= knownFrom && !Object.values(names).includes(name)) names[person] ??= name;
  }
  return names;
}

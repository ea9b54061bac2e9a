// Who said what: how often it is right, and what it costs. The held-out voices and meetings played no part in tuning.
import { statSync } from "node:fs";
import { join } from "node:path";
import { printsOf } from "@mediabus/engines/speakers/voice-prints";
import { createCondaEnvironment } from "@mediabus/toolchain/conda";
import { installOnce } from "@mediabus/toolchain/install-once";
import { run } from "@mediabus/toolchain/run";
import { parseConfig } from "../support/config.ts";
import { speakerCheckpoint, speakerTools } from "../support/speakers.ts";
import { understandFiles } from "../support/understand.ts";
import { median, printTable, sum, timed } from "./report.ts";
import { type Conversation, conversationOf, meetingsOf, scoreSpeakers } from "./speakers/conversations.ts";
import { clips, convert, longestClip, tools as speechTools } from "./speech/clips.ts";

const tools = { ...speechTools, ...(await speakerTools()) };

async function read(path: string, speakers = true) {
  const { config } = parseConfig(
    JSON.stringify({ tools: { media: { reuse: false, audio: { words: true, speakers } } } }),
  );
  const [attachment] = (await understandFiles({ paths: [path], config, tools, env: process.env, warn: console.error }))
    .attachments;
  if (!attachment.segments) throw new Error(`${path} was not read: ${JSON.stringify(attachment.attempts)}`);
  return attachment.segments.flatMap(({ words, speaker }) => words.map((word) => ({ ...word, speaker })));
}

async function accuracy(conversations: Conversation[]) {
  const scores = [];
  for (const conversation of conversations) scores.push(scoreSpeakers(conversation, await read(conversation.path)));
  const [right, words] = ["right", "words"].map((key) => sum(scores.map((score) => score[key])));
  const counted = scores.filter(({ count, people }) => count === people).length;
  return [words, `${((100 * right) / words).toFixed(1)}%`, `${counted} of ${scores.length}`];
}

const joined: Conversation[] = [];
for (let seed = 100; seed < 130; seed++) joined.push(await conversationOf(seed, true));
printTable(
  ["Recordings", "Words", "With the right speaker", "Right number of speakers"],
  [
    ["Held-out conversations", ...(await accuracy(joined.filter(({ name }) => name.startsWith("talk"))))],
    ["Held-out calls", ...(await accuracy(joined.filter(({ name }) => name.startsWith("call"))))],
    ["Held-out meetings", ...(await accuracy(meetingsOf(true)))],
    ["The other meetings", ...(await accuracy(meetingsOf(false)))],
  ],
);

const looped = (path: string, seconds: number) =>
  convert(
    ["-stream_loop", "-1", "-i", path, "-t", `${seconds}`, "-ar", "16000", "-compression_level", "0"],
    `${seconds}.ogg`,
  );
const reader = clips.find(({ path }) => path.includes("3080-joined")).path;
const lengths = {
  "A minute": [await looped(longestClip.path, 60), 5],
  "Ten readers, 767 s": [longestClip.path, 1],
  "One reader, ten minutes": [await looped(reader, 600), 1],
  "Ten readers, two hours": [await looped(longestClip.path, 7200), 1],
};
const rows = [];
for (const [name, [path, rounds]] of Object.entries(lengths)) {
  const [plain, told] = [[], []];
  let count = 0;
  for (let round = 0; round < rounds; round++) {
    plain.push(await timed(() => read(path, false)));
    told.push(await timed(async () => (count = new Set((await read(path)).map(({ speaker }) => speaker)).size)));
  }
  const added = `${Math.round(100 * (median(told) / median(plain) - 1))}%`;
  rows.push([name, count, (median(plain) / 1000).toFixed(1), added, Math.round(process.resourceUsage().maxRSS / 1024)]);
}
printTable(["Recording", "Speakers", "Without (s)", "Added", "Node's peak so far (MiB)"], rows);

const install = async ({ directory, scratch }) => {
  await createCondaEnvironment({
    prefix: directory,
    scratch,
    packages: ["python=3.12", "pytorch-cpu", "numpy", "pip"],
    progress: console.error,
  });
  await run(join(directory, "bin/python"), ["-m", "pip", "install", "kaldi-native-fbank"]);
};
const python = join(await installOnce({ name: "pytorch-cpu", title: "PyTorch", install }, console.error), "bin/python");
const path = await convert(
  ["-i", longestClip.path, "-t", "240", "-ar", "16000", "-ac", "1", "-bitexact", "-map_metadata", "-1"],
  "windows.wav",
);
const reference = JSON.parse(
  await run(python, [join(import.meta.dirname, "speakers/pytorch.py"), await speakerCheckpoint(), path, "1.5"]),
);
const windows = reference.prints.map((_, index) => ({ start: 1.5 * index, end: 1.5 * index + 1.5 }));
let prints = [];
const ours =
  (await timed(
    async () => (prints = await printsOf({ wav: { path, bytes: statSync(path).size } }, windows, { tools })),
  )) / 1000;
const cosines = prints.map((print, index) => sum(reference.prints[index].map((value, place) => value * print[place])));
printTable(
  ["Windows", "PyTorch (s)", "Ours (s)", "Speed", "Median cosine", "Least"],
  [
    [
      windows.length,
      reference.seconds.toFixed(2),
      ours.toFixed(2),
      `${(reference.seconds / ours).toFixed(1)}x`,
      median(cosines).toFixed(3),
      Math.min(...cosines).toFixed(3),
    ],
  ],
);

import { describe, expect, test } from "vitest";
import { askStandIn } from "../../../test/support/vendor-call.ts";
import { segmentsOf, withWords } from "./segments.ts";

const text = "Hi, Ann. Yes?";
const words = [
  { start: 0, end: 0.4, text: "Hi," },
  { start: 0.5, end: 1, text: "Ann." },
  { start: 1.2, end: 2, text: "Yes?" },
];
const turns = [
  { start: 0, end: 1, text: "Hi, Ann." },
  { start: 1.2, end: 2, text: "Yes?" },
];
const wordsOf = (turn) => (turn === 0 ? words.slice(0, 2) : words.slice(2));

const whisper = { text, segments: turns, words: words.map(({ text, ...times }) => ({ ...times, word: text })) };
const deepgram = {
  results: {
    channels: [{ alternatives: [{ transcript: text }] }],
    utterances: turns.map(({ text, ...times }, speaker) => ({
      ...times,
      transcript: text,
      speaker,
      words: wordsOf(speaker).map(({ text, ...times }) => ({ ...times, word: "x", punctuated_word: text })),
    })),
  },
};
const elevenlabs = {
  text,
  words: words.flatMap((word, index) => [
    { ...word, type: "word", speaker_id: `speaker_${index >> 1}` },
    { start: word.end, end: word.end, text: " ", type: "spacing" },
  ]),
};
const labelled = (field, labels) => ({ text, segments: turns.map((turn, at) => ({ ...turn, [field]: labels[at] })) });

async function ask(model, json) {
  const { request, outcome } = await askStandIn("audio", model, { json });
  const form = model.provider === "deepgram" ? [] : [...(await request.form())];
  return { outcome, fields: form.map(([name, value]) => `${name}=${value}`) };
}

describe("word times", () => {
  const both = ["timestamp_granularities[]=segment", "timestamp_granularities[]=word"];

  test.for([
    ["openai", "whisper-1", whisper, both],
    ["groq", undefined, whisper, both],
    ["deepgram", undefined, deepgram, []],
    ["elevenlabs", undefined, elevenlabs, []],
    ["mistral", "voxtral-mini-2602", { text, segments: words }, ["timestamp_granularities=word"]],
  ])("come from %s %s", async ([provider, model, json, asked]) => {
    const { outcome, fields } = await ask({ provider, model, words: true }, json);
    expect(outcome).toEqual({ text, segments: turns.map((turn, index) => ({ ...turn, words: wordsOf(index) })) });
    expect(fields).toEqual(expect.arrayContaining(asked));
  });

  test.for([
    ["openai", "gpt-transcribe"],
    ["mistral", "voxtral-mini-transcribe-latest"],
  ])("are not asked of %s %s, which would refuse, and a notice says so", async ([provider, model]) => {
    const { outcome, fields } = await ask({ provider, words: true }, { text });
    expect(outcome).toEqual({ text, notices: [`${provider}/${model} gave no word times.`] });
    expect(fields.join()).not.toContain("=word");
  });
});

test.for([
  ["openai", "gpt-4o-transcribe-diarize", labelled("speaker", "AB"), "AB", ["response_format=diarized_json"]],
  ["deepgram", undefined, deepgram, "01", []],
  ["elevenlabs", undefined, elevenlabs, ["speaker_0", "speaker_1"], ["diarize=true"]],
  ["mistral", undefined, labelled("speaker_id", "xy"), "xy", ["diarize=true", "timestamp_granularities=segment"]],
])("speakers come from %s %s, and only if asked for", async ([provider, model, json, labels, asked]) => {
  const { outcome, fields } = await ask({ provider, model, speakers: true, language: "en" }, json);
  expect(outcome.segments).toMatchObject(turns.map((turn, index) => ({ ...turn, speaker: labels[index] })));
  expect(fields).toEqual(expect.arrayContaining(asked));
  expect((await ask({ provider, model }, json)).outcome.segments).toEqual(turns);
});

test("Deepgram's mixed speech has a language for each segment, and imposes none on the rest", async () => {
  const json = structuredClone(deepgram);
  json.results.channels[0].alternatives[0].languages = ["de", "en"];
  for (const { words, speaker } of json.results.utterances) {
    for (const word of words) word.language = ["de", "en"][speaker];
  }
  expect((await ask({ provider: "deepgram" }, json)).outcome).toMatchObject({
    language: "de",
    isLanguageGuess: true,
    segments: [{ language: "de" }, { language: "en" }],
  });
});

test("Mistral imposes no language on later parts, which would cost them their times", async () => {
  const { outcome } = await ask({ provider: "mistral" }, { text, language: "de", segments: turns });
  expect(outcome).toEqual({ text, language: "de", isLanguageGuess: true, segments: turns });
});

test("a segment of words ends at a turn, a pause or a length, and is spaced as its script is", () => {
  const textsOf = (...list) =>
    segmentsOf(list.map(([text, start, speaker]) => ({ text, start, end: start + 0.9, speaker }))).map(
      ({ text }) => text,
    );
  expect(textsOf(["a", 0, "1"], ["b", 1, "1"], ["c", 2, "2"], ["d", 5, "2"])).toEqual(["a b", "c", "d"]);
  expect(textsOf(["你", 0], ["好", 1], ["。", 2], ["再", 3])).toEqual(["你好。", "再"]);
  expect(textsOf(...Array.from({ length: 20 }, (_, second) => ["a", second]))).toHaveLength(2);
});

test("no word is lost that lies outside every segment", () => {
  const stray = [-1, 1.05, 1.15, 9].map((start) => ({ start, end: start, text: "a" }));
  expect(withWords(turns, stray).map(({ words }) => words)).toEqual([stray.slice(0, 2), stray.slice(2)]);
});

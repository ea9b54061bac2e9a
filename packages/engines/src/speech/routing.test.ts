import { expect, test } from "vitest";
import { score, unitsOf } from "../../../../test/support/error-rate.ts";
import { generate } from "../../../../test/support/fixtures.ts";
import { needShared, sharedPath } from "../../../../test/support/shared.ts";
import { speechTools, spoken } from "../../../../test/support/speech.ts";
import { transcribe } from "./transcribe.ts";

const english = "the weather is lovely today so we will walk to the market";
const german = "guten morgen heute ist ein schöner tag ich komme später nach hause";
const shared = (path: string) => ["-i", sharedPath("media", path)];

async function read(ffmpegArgs: string[], options = {}) {
  const wav = await generate("speech.wav", [...ffmpegArgs, "-ac", "1", "-ar", "16000"]);
  return (await transcribe(wav, { tools: speechTools(), signal: AbortSignal.timeout(120_000), ...options })).reading;
}

/** The inputs one after another, with 0.15 s between them. */
function inOneBreath(...inputs: string[][]) {
  const trim = "silenceremove=start_periods=1:start_threshold=-50dB,areverse";
  const each = inputs.map(
    (_, index) => `[${index}]loudnorm,aresample=16000,${trim},${trim},apad=pad_dur=0.15[t${index}];`,
  );
  const all = `${inputs.map((_, index) => `[t${index}]`).join("")}concat=n=${inputs.length}:v=0:a=1`;
  return [...inputs.flat(), "-filter_complex", each.join("") + all];
}

/** Each change of language, with all that is said until the next. */
function turnsOf({ segments }) {
  const turns: string[][] = [];
  for (const { language, text } of segments) {
    if (turns.at(-1)?.[0] !== language) turns.push([language, ""]);
    turns.at(-1)[1] += ` ${text}`;
  }
  return turns.map(([language, text]) => [language, unitsOf(text, "en").join(" ")]);
}

test("a recording may change language, with hardly a pause", async () => {
  const { text } = await read(inOneBreath(spoken("english"), spoken("german"), spoken("english")));
  expect(unitsOf(text, "en").join(" ")).toBe([english, german, english].join(" "));
});

test("a language that Parakeet lacks goes to Whisper, though the configured one is Parakeet's", async () => {
  const reading = await read(spoken("persian"), { language: "en" });
  expect(reading.model).toBe("whisper");
});

test("a configured language that Parakeet lacks is Whisper's to write", async () => {
  const reading = await read(spoken("persian"), { language: "fa" });
  expect(reading).toMatchObject({
    model: "whisper",
    language: "fa",
    text: expect.stringMatching(/^\P{sc=Latn}{20,}$/u),
  });
});

test("Parakeet spells a name as the prompt has it", async (context) => {
  needShared(context);
  const clip = shared("speech/fr-fleurs-004.ogg");
  expect((await read(clip)).text).not.toContain("Mashhad");
  expect((await read(clip, { prompt: "Mashhad" })).text).toContain("Mashhad");
});

test("real English and German each keep their words and language, after a long pause or a short one", async (context) => {
  needShared(context);
  const close = inOneBreath(shared("speech/en-fleurs-003.ogg"), shared("speech/de-fleurs-004.ogg"));
  for (const input of [shared("faults/en-de.ogg"), close]) {
    expect(turnsOf(await read(input))).toEqual([
      ["en", expect.stringMatching(/^the cabbage juice .* the chemical is$/)],
      ["de", expect.stringMatching(/^die höhle .* völlig isoliert$/)],
    ]);
  }
});

test("a short sentence that Parakeet skips amid another language is read again", async (context) => {
  needShared(context);
  const clips = ["en-librispeech-1995-1837-0001.wav", "de-thorsten-01.wav", "en-jfk.wav"];
  const { text } = await read(inOneBreath(...clips.map((clip) => shared(`speech/${clip}`))));
  expect(text).toMatch(/built around it\W+Eure .* lecker\W+And so/);
});

test("a real repeat stays", async (context) => {
  needShared(context);
  expect((await read(shared("faults/rep2.flac"))).text.match(/the more proposals/gi)).toHaveLength(2);
});

test("Chinese between two English sentences is written in Chinese, in its place", async (context) => {
  needShared(context);
  const chinese = shared("speech/zh-aishell-BAC009S0724W0121.wav");
  const reading = await read(inOneBreath(spoken("english"), chinese, spoken("english")));
  expect(reading.model).toBe("parakeet");
  const turns = turnsOf(reading);
  expect(turns).toEqual([
    ["en", english],
    ["zh", expect.any(String)],
    ["en", expect.stringMatching(/^the weather .* market$/)],
  ]);
  expect(score("广州市房地产中介协会分析", turns[1][1], "zh").errors).toBeLessThan(3);
});

test.for([
  ["Parakeet", {}],
  ["Whisper alone", { parakeetModelPath: undefined, largerModelPath: undefined }],
])("%s reads a soft speaker after a loud one", async ([, without]) => {
  const levels = "[0]loudnorm[loud];[1]loudnorm,volume=-30dB[soft];[loud][soft]concat=n=2:v=0:a=1";
  const { text } = await read([...spoken("man"), ...spoken("english"), "-filter_complex", levels], {
    tools: { ...speechTools(), ...without },
  });
  expect(text).toMatch(/short sample.*walk to the market/is);
});

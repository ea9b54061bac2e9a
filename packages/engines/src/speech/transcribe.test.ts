import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { unitsOf } from "../../../../test/support/error-rate.ts";
import { generate, synthetic } from "../../../../test/support/fixtures.ts";
import { lossOf } from "../../../../test/support/losses.ts";
import { testPace } from "../../../../test/support/pace.ts";
import { spoken as speech, speechTools } from "../../../../test/support/speech.ts";
import { EngineProcess } from "./engine-process.ts";
import { transcribe as transcribeWav } from "./transcribe.ts";

const { speechEnginePath, whisperModelPath } = speechTools();
const tools = { speechEnginePath, whisperModelPath };
const english = "the weather is lovely today so we will walk to the market";
const german = "guten morgen heute ist ein schöner tag ich komme später nach hause";
const note = "hello this is a voice note please meet me at the station tomorrow at noon and bring the blue umbrella";

const sample = ["-i", join(import.meta.dirname, "../../../cli/sample/voice-note.ogg")];
const wordsOf = ({ text }: { text: string }) => unitsOf(text, "en").join(" ");

const transcriberWith =
  (tools) =>
  async (ffmpegArgs: string[], options = {}) => {
    const wav = await generate("speech.wav", [...ffmpegArgs, "-ac", "1", "-ar", "16000"]);
    return (await transcribeWav(wav, { tools, signal: AbortSignal.timeout(120_000), ...options })).reading;
  };

describe.each([
  ["base", tools, "whisper"],
  ["auto", speechTools(), "parakeet"],
])("with %s", (_, tools, model) => {
  const transcribe = transcriberWith(tools);

  test.each([
    ["english", "en", english],
    ["german", "de", german],
    ["short", "en", "yes please"],
  ])("hears the %s fixture word for word, and finds its language", async (name, language, words) => {
    const reading = await transcribe(speech(name));
    expect([reading.language, reading.isLanguageGuess, wordsOf(reading)]).toEqual([language, false, words]);
  });

  test("a given language is used, and one that Whisper lacks is detected instead", async () => {
    expect(await transcribe(speech("german"), { language: "en-GB" })).toMatchObject({ language: "en" });
    expect(await transcribe(speech("german"), { language: "zu" })).toMatchObject({ language: "de" });
  });

  test("segments are sentences, with a language, a confidence, and words in order", async () => {
    const reading = await transcribe([...speech("english"), ...speech("short"), "-filter_complex", "concat=v=0:a=1"]);
    expect(reading.model).toBe(model);
    expect(reading.segments.map(wordsOf)).toEqual([english, "yes please"]);
    for (const { start, end, text, language, confidence, words } of reading.segments) {
      const times = [start, ...words.flatMap((word) => [word.start, word.end]), end];
      expect(times).toEqual(times.toSorted((a, b) => a - b));
      expect([language, words.map((word) => word.text).join(" ")]).toEqual(["en", text]);
      expect(confidence).toSatisfy((value: number) => value > 0.6 && value <= 1);
    }
  });

  test("quiet speech is heard", async () => {
    expect(wordsOf(await transcribe([...speech("english"), "-af", "volume=-40dB"]))).toBe(english);
  });

  test("long pauses lose no words, and segments keep the recording's own times", async () => {
    const pauses = "[0]adelay=20s,apad=whole_dur=100[first];[first][1]concat=v=0:a=1,apad=pad_dur=40";
    const reading = await transcribe([...speech("english"), ...speech("short"), "-filter_complex", pauses]);
    expect(wordsOf(reading)).toBe(`${english} yes please`);
    expect(Math.abs(reading.segments[0].start - 20)).toBeLessThan(1);
    expect(Math.abs(reading.segments.at(-1).end - 101)).toBeLessThan(1);
  });

  test("a sentence that is really said again is not taken for a loop", async () => {
    const reading = await transcribe([...speech("english"), "-af", "apad=whole_dur=10,aloop=loop=3:size=480000"]);
    expect(wordsOf(reading)).toBe(Array(4).fill(english).join(" "));
    expect(reading.segments.map(({ start }) => Math.round(start))).toEqual([0, 10, 20, 30]);
  });

  test("speech that outlasts a window is cut at a pause, with no word lost or doubled", async () => {
    const inputs = [speech("english"), sample, speech("short"), sample, speech("english"), speech("short"), sample];
    const reading = await transcribe([...inputs.flat(), "-filter_complex", "concat=n=7:v=0:a=1,atempo=0.9"]);
    expect(wordsOf(reading)).toBe([english, note, "yes please", note, english, "yes please", note].join(" "));
    expect(reading.segments.at(-1).end).toBeGreaterThan(30);
  });

  test.each([
    ["silence", "anullsrc=d=3", {}],
    ["a moment of sound", "sine=d=0.01", {}],
    ["noise", "anoisesrc=d=4:c=pink:a=0.2:seed=1", {}],
    ["a tune", "aevalsrc='0.3*exp(-4*mod(t,0.5))*sin(2*PI*t*220*pow(2,mod(floor(t*2)*7,12)/12))':d=27", {}],
    ["beeping, with a language and a prompt,", "sine=f=300:b=3:d=4", { language: "ru", prompt: "Привет, Маша." }],
  ])("%s gives no words", async (_, source, options) => {
    await expect(transcribe(synthetic(source), options)).rejects.toMatchObject({ reason: "noSpeech" });
  });
});

test("the end of a prompt of any length steers the spelling, and is not repeated", async () => {
  const prompt = `${"Some other words. ".repeat(500)}The blue Umbrella, the Station, a Voice Note.`;
  const reading = await transcriberWith(tools)(sample, { prompt });
  expect(wordsOf(reading)).toBe(note);
  expect(reading.text).toContain("Umbrella");
});

test.for([
  ["Whisper", tools],
  ["Parakeet", speechTools()],
])("%s, told to wrap up, gives what it has read and the times that it has not", async ([, tools]) => {
  const wrapUp = new AbortController();
  const accounts = vi.spyOn(EngineProcess.prototype, "ask");
  onTestFinished(() => accounts.mockRestore());
  accounts.mockImplementation(async function* (...request) {
    accounts.mockRestore();
    for await (const account of this.ask(...request)) {
      yield account;
      wrapUp.abort();
      break;
    }
  });
  const pace = testPace(wrapUp.signal);
  const long = [...speech("english"), "-af", "apad=whole_dur=5,aloop=loop=11:size=240000"];
  const reading = await transcriberWith(tools)(long, { pace, language: "en" });

  expect(wordsOf(reading)).toMatch(new RegExp(`^(${english} ?)+$`));
  expect(reading.losses).toEqual([lossOf("unreadSound", "time ran out")]);
  const { start, end } = reading.losses[0];
  expect([Math.round(start), Math.ceil(end / 5)]).toEqual([5 * reading.segments.length, 12]);
  expect(pace.progress).toHaveBeenCalled();
});

test("a file in another format is refused", async () => {
  const wav = await generate("stereo.wav", [...speech("short"), "-ac", "2"]);
  const reading = transcribeWav(wav, { tools, signal: AbortSignal.timeout(60_000) });
  await expect(reading).rejects.toThrow("not a 16 kHz mono 16-bit WAV");
});

test("the engine ends with its input, and says so if its model is no model", () => {
  const run = (model: string) => spawnSync(tools.speechEnginePath, [model, "1"], { input: "", encoding: "utf8" });
  expect(run(tools.whisperModelPath)).toMatchObject({
    status: 0,
    stdout: '{"state":"loading"}\n{"state":"loaded"}\n',
    stderr: "",
  });
  expect(run(import.meta.filename)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("could not be loaded"),
  });
});

import { mediaFileOf } from "@mediabus/media/media-file";
import { expect, test } from "vitest";
import { generate, localFile, mediaTools, synthetic } from "../../../../test/support/fixtures.ts";
import { testPace } from "../../../../test/support/pace.ts";
import { scratchFolder } from "../../../../test/support/scratch-folder.ts";
import { speechTools, spoken } from "../../../../test/support/speech.ts";
import { entryFor } from "../../../../test/support/vendor-reader.ts";
import { whisperModelPath } from "./setup/model.ts";
import { translateSpeech } from "./translate.ts";

async function translate(...inputs: string[][]) {
  const path = await generate("note.wav", [...inputs.flat(), "-lavfi", `concat=n=${inputs.length}:v=0:a=1`]);
  const tools = { ...mediaTools, ...speechTools(), translatorModelPath: whisperModelPath("small") };
  return translateSpeech(
    { ...entryFor("audio", { type: "engine", id: "speech" }), translates: true },
    {
      source: mediaFileOf(await localFile(path), "audio"),
      workspace: { tools, directory: scratchFolder() },
      pace: testPace(),
    },
  );
}

test.for([
  [["english", "german"], /^The weather .* market\. Good morning.* day\b.* home[^.]*\.$/],
  [["german", "english"], /^Good morning.* day\b.* home.* The weather .* market\.$/],
  [["english", "german", "man"], /market\. Good morning.* day\b.* home.* This is a short sample/],
])("German beside English is translated, in %j", async ([names, expected]) => {
  const { text, segments, losses } = await translate(...names.map(spoken));
  expect([text, losses]).toEqual([expect.stringMatching(expected), undefined]);
  expect(segments.every(({ start }, index) => start >= (segments[index - 1]?.end ?? 0))).toBe(true);
});

test("a passage that the model passes over is a loss in its place", async () => {
  const { text, losses } = await translate(spoken("english"), spoken("persian"), spoken("man"));
  expect(text).toMatch(/market\. This is a short sample/);
  expect(losses).toMatchObject([{ code: "unreadSound", message: expect.stringContaining("translated") }]);
  expect([losses[0].start < 5, losses[0].end > 11]).toEqual([true, true]);
});

test("German that is taken for English words is doubted", async () => {
  expect((await translate(spoken("bilingual"))).losses).toMatchObject([{ code: "doubtful" }]);
});

test("a noise between sentences is no passage", async () => {
  const { text, losses } = await translate(
    spoken("english"),
    synthetic("anoisesrc=d=4:c=pink:a=0.3:seed=1"),
    spoken("man"),
  );
  expect([text, losses]).toEqual([expect.stringMatching(/market\. This is/), undefined]);
});

import { expect, onTestFinished, test, vi } from "vitest";
import { parseConfig } from "../../../test/support/config.ts";
import { fixture } from "../../../test/support/fixtures.ts";
import { toolsForInputs } from "./needed-tools.ts";

test.for([
  ["photo.jpg", "{}", ["ffmpeg", "picture"]],
  ["photo.jpg", "{ image: { localFallback: false } }", ["ffmpeg"]],
  ["voice.ogg", "{}", ["ffmpeg", "speech"]],
  ["voice.ogg", "{ audio: { localFallback: false } }", ["ffmpeg"]],
  [
    "voice.ogg",
    "{ audio: { localFallback: false, models: [{ type: 'cli', command: 'whisper-cli' }] } }",
    ["ffmpeg", "whisper-cli"],
  ],
  ["voice.ogg", "{ audio: { preferredModel: 'whisper-cli' } }", ["ffmpeg", "whisper-cli", "speech"]],
  ["voice.ogg", "{ audio: { enabled: false } }", []],
  ["video.mp4", "{}", ["ffmpeg", "picture", "speech"]],
  ["video.mp4", "{ video: { fallback: false } }", ["ffmpeg", "speech"]],
  ["video.mp4", "{ audio: { enabled: false } }", ["ffmpeg", "picture"]],
])("%s under %s needs %j", async ([name, media, tools]) => {
  const { config } = parseConfig(`{ tools: { media: ${media} } }`);

  expect(await toolsForInputs(config, [await fixture(name)])).toEqual(tools);
});

test("a photo that a vendor will describe needs OCR, and not the captioner", async () => {
  vi.stubEnv("OPENAI_API_KEY", "key");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await toolsForInputs(parseConfig("{}").config, [await fixture("photo.jpg")])).toEqual(["ffmpeg", "ocr"]);
});

test("a URL could be anything, so it needs every tool", async () => {
  expect(await toolsForInputs(parseConfig("{}").config, ["https://example.com/a.jpg"])).toEqual([
    "ffmpeg",
    "picture",
    "speech",
    "document",
  ]);
});

import { setImmediate } from "node:timers/promises";
import { mediaFileOf } from "@mediabus/media/media-file";
import { sampleFrames } from "@mediabus/media/video/frames";
import { printProgress } from "@mediabus/toolchain/progress";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  fixture,
  generate,
  localFile,
  mediaTools,
  scratchWorkspace,
  synthetic,
} from "../../../../test/support/fixtures.ts";
import { lossOf } from "../../../../test/support/losses.ts";
import { testPace } from "../../../../test/support/pace.ts";
import { ocrTools } from "../../../../test/support/pp-ocr.ts";
import { refusingHub } from "../../../../test/support/refusing-hub.ts";
import { needShared, sharedPath } from "../../../../test/support/shared.ts";
import { joined } from "../../../../test/support/sounds.ts";
import { written } from "../../../../test/support/written.ts";
import { Resident } from "../native/resident.ts";
import { readPicture } from "./read.ts";
import { captionToolset } from "./setup/caption-toolset.ts";

const captioner = captionToolset();
await captioner.install(printProgress);
const textTools = (await ocrTools())["pp-ocr"];
const allTools = {
  ...textTools,
  captionerPath: captioner.tools.captionerPath.path,
  captionModelPath: captioner.tools.captionModelPath.path,
};

async function read(
  file,
  { kind = "image", caption = kind === "image", ocr = true, tools = allTools, pace = testPace(), ...entry } = {},
) {
  await using workspace = await scratchWorkspace();
  const context = { source: mediaFileOf(await file, kind), workspace: { ...workspace, tools }, pace };
  return await readPicture(
    { kind, timeoutSeconds: 120, isTimeoutForStalls: true, settings: { caption, ocr }, ...entry },
    context,
  );
}

/** Says to wrap up once the networks have answered so many times. */
function wrappingUpAfter(answers: number) {
  const wrapUp = new AbortController();
  const pace = testPace(wrapUp.signal);
  const { ask } = Resident.prototype;
  let count = 0;
  const spy = vi.spyOn(Resident.prototype, "ask").mockImplementation(async function (...request) {
    if (count++ >= answers)
      await Promise.allSettled(spy.mock.results.slice(0, answers).map(({ value }) => value))
        .then(() => setImmediate())
        .then(() => wrapUp.abort());
    return ask.apply(this, request);
  });
  onTestFinished(() => spy.mockRestore());
  return pace;
}

const fractal = "nullsink;mandelbrot=s=640x320:r=10";
const signInScene = (text: string) => written([{ text }], { before: `${fractal},drawbox=10:10:240:100:white:fill` });

describe("a picture", () => {
  test("keeps the lines that were read when time runs out", async () => {
    const lines = "Apples Bananas Cherries Dates Elderberries Figs Grapes Lemons".split(" ");
    const list = written([{ text: lines.join("\n") }], { size: "640x480" });
    const { text, ocr, losses } = await read(list, { pace: wrappingUpAfter(3) });
    expect([text, ocr.lines.filter(({ text }) => lines.includes(text)).length]).toEqual(["", 4]);
    expect(losses).toEqual([lossOf("unreadText", "time ran out"), lossOf("unreadPicture", "time ran out")]);
  });

  test("fetches the captioner with its clock stopped, and only for a caption", async () => {
    await using cache = await scratchWorkspace();
    const pace = testPace();
    const onRequest = vi.fn(() => pace.isCounting());
    await refusingHub(onRequest, cache.directory);
    const tools = { ...allTools, captionModelPath: captionToolset().tools.captionModelPath.path };
    const sign = signInScene("Gate closed");

    expect(await read(sign, { tools, pace, caption: false })).toMatchObject({ notices: [] });
    expect(onRequest).not.toHaveBeenCalled();
    expect(await read(sign, { tools, pace })).toMatchObject({ notices: [expect.stringContaining("SmolVLM")] });
    expect(onRequest).toHaveLastReturnedWith(false);
  });

  test("with print in a scene gets a caption that is called a guess and has no figures", async () => {
    const { text, ocr, notices } = await read(signInScene("Invoice 4711\nTotal 96.80"));
    expect(text).toMatch(/^A small model's guess at what it shows: [A-Z][a-z ,-]+\.$/);
    expect([ocr.text, notices]).toEqual(["Invoice 4711\nTotal 96.80", []]);
  });

  test("that is mostly print gets no caption, and needs no captioner", async () => {
    const reading = await read(written([{ text: "Payment sent\nTotal 96.80" }]), { tools: textTools });
    expect(reading).toMatchObject({ text: "", ocr: { text: "Payment sent\nTotal 96.80" }, notices: [] });
  });

  test.for([
    ["white", "white", "null"],
    ["black, with a camera's noise", "0x080808", "format=gray,noise=alls=6"],
  ])("that is %s is called blank, with no model", async ([, paper, after]) => {
    const tools = { ...mediaTools, ocrModelsPath: "/missing", tesseractPath: "/missing" };
    const reading = await read(written([], { paper, after }), { tools });
    expect(reading).toMatchObject({ text: "A blank picture.", losses: [], notices: [] });
  });

  test("with no text says what it shows", async (context) => {
    needShared(context);
    const { text, ocr } = await read(localFile(sharedPath("media/formats/multi-image.heic")));
    expect([text, ocr.text]).toEqual([expect.stringMatching(/dog|pug/), ""]);
  });

  test("names the caption's model if that could not be had", async () => {
    const notices = [expect.stringContaining("SmolVLM")];
    expect(await read(signInScene("Gate closed"), { tools: textTools })).toMatchObject({ text: "", notices });
    const blank = read(localFile(await fixture("photo.png")), { tools: textTools });
    await expect(blank).rejects.toMatchObject({ reason: "empty", message: notices[0] });
  });

  test("fails as crashed with a damaged model", async () => {
    const tools = { ...allTools, captionModelPath: import.meta.filename };
    const reading = read(localFile(await fixture("photo.png")), { tools, ocr: false });
    await expect(reading).rejects.toMatchObject({ reason: "crashed", message: expect.stringContaining("SmolVLM") });
  });

  test("that moves gives the text of its later frames too", async () => {
    const video = await written(
      [
        { text: "Wait for it", to: 1 },
        { text: "Happy birthday", from: 1 },
      ],
      { seconds: 2 },
    );
    const { ocr } = await read(localFile(await generate("two.gif", ["-i", video.path])), { caption: false });
    expect(ocr.text).toBe("[0:00] Wait for it\n[0:01] Happy birthday");
  });
});

describe("a video", () => {
  test("is captioned by its frames, and not as a grid", async () => {
    await using workspace = await scratchWorkspace();
    const scenes = "color=red:s=320x240:d=1[a];smptebars=s=320x240:d=1[b];[a][b]concat";
    const source = mediaFileOf(await localFile(await generate("scenes.mp4", synthetic(scenes))), "video");
    const frames = await sampleFrames(await source.video(workspace), workspace);
    const { text } = await read(frames, { ocr: false, sheet: frames.sheet });
    expect(text).toMatch(/ shows: A video: A blank picture\. Later: [^.]*(bar|colo)[^.]*\.$/);
  });

  const slides = [
    { text: "Checkout" },
    { text: "Please wait", y: 120, to: 2 },
    { text: "Card declined", y: 120, from: 2, to: 3 },
    { text: "Please wait", y: 120, from: 3, to: 5 },
    { text: "Payment accepted", y: 120, from: 5 },
  ];

  test("gives each screen's text once, with its time", async () => {
    const { ocr, losses } = await read(written(slides, { seconds: 8 }), { kind: "video" });
    expect(ocr.text).toBe(
      "[0:00] Checkout\n\nPlease wait\n[0:02] Card declined\n[0:03] (the screen of 0:00 again)\n[0:05] Payment accepted",
    );
    expect([ocr.lines.map(({ start }) => start), losses]).toEqual([[0, 0, 2, 5], []]);
  });

  const inTurn = (...texts: string[]) =>
    written(
      texts.map((text, index) => ({ text, from: 2 * index, to: 2 * index + 1.99 })),
      { seconds: 2 * texts.length },
    );

  test.for([
    ["Dose 1.25 mg", "Dose 12.5 mg"],
    ["Balance 250.00", "Balance -250.00"],
    ["Price $40", "Price €40"],
  ])("tells %s from %s", async ([first, second]) => {
    const { ocr } = await read(inTurn(first, second), { kind: "video" });
    expect(ocr.text).toBe(`[0:00] ${first}\n[0:02] ${second}`);
  });

  test("names the loss of screens that there was no time for", async () => {
    const { ocr, losses } = await read(written(slides, { seconds: 8 }), { kind: "video", pace: wrappingUpAfter(2) });
    expect(ocr.text).toBe("[0:05] Checkout\n\nPayment accepted");
    expect(losses).toEqual([lossOf("unreadFrames", "time ran out")]);
    expect(losses).toMatchObject([{ start: 0, end: 5 }]);
  });

  test("that is two joined gives the screens of both, on one clock", async () => {
    await using scratch = await scratchWorkspace();
    const videos = await Promise.all(
      ["Gate closed", "Now boarding"].map((text) => written([{ text }], { seconds: 3 })),
    );
    const { ocr, losses } = await read(scratch.save(await joined(...videos.map(({ path }) => path))), {
      kind: "video",
    });
    expect([ocr.text, losses]).toEqual(["[0:00] Gate closed\n[0:03] Now boarding", []]);
  });

  test("of moving footage with no text is empty, and not partial", async () => {
    const path = await generate("zoom.mp4", [...synthetic("mandelbrot=s=320x240:r=10"), "-t", "3"]);
    await expect(read(localFile(path), { kind: "video" })).rejects.toMatchObject({ reason: "empty" });
  });

  test("that stores a frame only when the screen changes gives the one that stays", async (context) => {
    needShared(context);
    const { ocr } = await read(localFile(sharedPath("media/faults/vfr-error-screen.mp4")), { kind: "video" });
    expect(ocr.lines).toContainEqual(
      expect.objectContaining({ text: expect.stringMatching(/Card declined/), start: 0.2 }),
    );
  });
});

import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { orFailure } from "@mediabus/core/failure";
import { describe, expect, test, vi } from "vitest";
import { type FixtureName, fixture, localFile, mediaTools } from "../../../test/support/fixtures.ts";
import { lossOf } from "../../../test/support/losses.ts";
import { scratchFolder } from "../../../test/support/scratch-folder.ts";
import { program, systemPath } from "../../../test/support/vendor-programs.ts";
import { entryFor, messageFacts, readerWith, readThrough } from "../../../test/support/vendor-reader.ts";
import { vendorError, vendorText } from "../../../test/support/vendor-replies.ts";
import { startVendorServer } from "../../../test/support/vendor-server.ts";
import { createMediaReader } from "./media-reader.ts";

const sample = async (name: FixtureName) => localFile(await fixture(name));
const speaker = (script = "echo Hello.") =>
  entryFor("audio", { command: program("tool", script), args: ["{{MediaPath}}"] });

/** The real ffmpeg, except that its first `kills` runs get `kill -9`. */
function watchedFfmpeg(kills = 0) {
  const log = join(scratchFolder(), "runs");
  const script = `PATH=${systemPath}; echo >> ${log}; [ $(wc -l < ${log}) -le ${kills} ] && kill -9 $$`;
  const ffmpegPath = program("ffmpeg", `${script}\nexec ${mediaTools.ffmpegPath} "$@"`);
  return { engine: readerWith({ tools: { ffmpegPath } }), runs: () => readFileSync(log).length };
}

describe("decoding", () => {
  test("is done once for the inspection and all entries", async () => {
    const { engine, runs } = watchedFfmpeg();
    await using media = await engine.open(await sample("voice.caf"), "audio");

    expect(await media.inspect()).toEqual({ durationSeconds: expect.closeTo(3, 0), losses: [] });
    await media.read(speaker(), messageFacts);
    await media.read(speaker(), messageFacts);
    expect(runs()).toBe(1);
  });

  test("names the signal that killed ffmpeg, and the next entry still runs", async () => {
    await using media = await watchedFfmpeg(1).engine.open(await sample("voice.caf"), "audio");

    const first = await orFailure(media.read(speaker(), messageFacts));
    expect(first).toMatchObject({ reason: "crashed", message: expect.stringContaining("SIGKILL") });
    expect(await media.read(speaker(), messageFacts)).toEqual({ text: "Hello." });
  });

  test.for([
    [1, { durationSeconds: expect.closeTo(3, 0) }],
    [2, { reason: "crashed", message: expect.stringContaining("SIGKILL") }],
  ] as const)("in an inspection is tried once more after %i kills", async ([kills, expected]) => {
    await using media = await watchedFfmpeg(kills).engine.open(await sample("voice.caf"), "audio");
    expect(await orFailure(media.inspect())).toMatchObject(expected);
  });

  test("counts against an entry's timeoutSeconds", async () => {
    const tools = { ffmpegPath: program("ffmpeg", "exec /bin/sleep 300") };
    const outcome = await readThrough({ ...speaker(), timeoutSeconds: 0.2 }, await fixture("voice.caf"), { tools });
    expect(outcome).toMatchObject({ reason: "timeout", message: expect.stringContaining("Raise timeoutSeconds") });
  });

  test("is not undone by a program that overwrites its input", async () => {
    await using media = await readerWith({ env: { PATH: systemPath } }).open(await sample("voice.caf"), "audio");
    await media.read(speaker('echo ruined | tee "$1"'), messageFacts);
    expect(await media.read(speaker('head -c 4 "$1"'), messageFacts)).toEqual({ text: "RIFF" });
  });
});

test("silence reaches no vendor", async () => {
  await using vendor = await startVendorServer();
  const entry = entryFor("audio", { provider: "openai", baseUrl: vendor.url });
  expect(await readThrough(entry, await fixture("silence.wav"))).toMatchObject({ reason: "noSpeech" });
  expect(vendor.requests).toEqual([]);
});

describe("a vendor's 400", () => {
  const corrupt = vendorError(400, "Audio file might be corrupted or unsupported");

  test.for([
    [[corrupt], "voice.ogg", ["audio.ogg", "audio.wav"], { text: vendorText.transcript }],
    [[corrupt, corrupt], "voice.ogg", ["audio.ogg", "audio.wav"], { reason: "badRequest" }],
    [[corrupt], "voice.caf", ["audio.wav"], { reason: "badRequest" }],
    [[vendorError(400, "Unknown response_format")], "voice.ogg", ["audio.ogg"], { reason: "badRequest" }],
  ] as const)("%j on %s makes the uploads %j", async ([replies, file, uploads, expected]) => {
    await using vendor = await startVendorServer();
    vendor.next(...replies);
    const outcome = await readThrough(
      entryFor("audio", { provider: "openai", baseUrl: vendor.url }),
      await fixture(file),
    );

    expect(outcome).toMatchObject(expected);
    const forms = await Promise.all(vendor.requests.map((request) => request.form()));
    expect(forms.map((form) => (form.get("file") as File).name)).toEqual(uploads);
  });
});

test.for([
  [{ fault: "hang" }, "timeout"],
  [{ status: 429, headers: { "retry-after": "14" } }, "rateLimit"],
] as const)("timeoutSeconds ends an entry after %j as %s", async ([reply, reason]) => {
  await using vendor = await startVendorServer(() => reply);
  const entry = entryFor("audio", { provider: "openai", baseUrl: vendor.url, timeoutSeconds: 2 });
  expect(await readThrough(entry, await fixture("voice.wav"))).toMatchObject({ reason });
});

test("a refusal inside a 200 repeats no key", async () => {
  await using vendor = await startVendorServer(() => ({
    json: { choices: [{ message: { refusal: "planted-key" } }] },
  }));
  const keys = { OPENAI_API_KEY: "planted-key" };
  const entry = entryFor("image", { provider: "openai", baseUrl: vendor.url }, keys);
  const outcome = await readThrough(entry, await fixture("photo.jpg"), { keys });
  expect(outcome).toMatchObject({ reason: "contentPolicy", message: "The model refused: [redacted]" });
});

test("an animation's prompt says how its frames are laid out", async () => {
  await using vendor = await startVendorServer();
  await readThrough(entryFor("image", { provider: "minimax", baseUrl: vendor.url }), await fixture("animation.gif"));
  expect(vendor.requests[0].json().prompt).toMatch(/^Describe the image\..* frames /);
});

test("a video gives its frames and its sound, and a recording its parts", async () => {
  await using video = await readerWith().open(await sample("video.mp4"), "video");
  expect(await video.sampleFrames()).toMatchObject({ contentType: expect.stringMatching(/^image/) });

  await using sound = await readerWith().open(await video.extractSound(), "audio");
  expect(await sound.split(60)).toMatchObject([{ contentType: "audio/wav" }]);
});

test("keys are fetched only for an entry that needs one", async () => {
  await using vendor = await startVendorServer();
  const keys = vi.fn(async () => ({}));
  const tools = { ...mediaTools, speechEnginePath: "", whisperModelPath: "" };
  const engine = createMediaReader({ tools, keys, keyNames: ["GROQ_API_KEY"], env: {}, warn() {} });
  await using media = await engine.open(await sample("voice.wav"), "audio");
  const server = { provider: "groq", baseUrl: vendor.url };

  expect((await engine.environment()).keyNames).toEqual(new Set(["GROQ_API_KEY"]));
  await media.read(speaker(), messageFacts);
  await media.read(entryFor("audio", server), messageFacts);
  expect(keys).not.toHaveBeenCalled();
  const keyed = media.read(entryFor("audio", server, { GROQ_API_KEY: "since deleted" }), messageFacts);
  expect(await orFailure(keyed)).toMatchObject({ reason: "noKey", message: "Set GROQ_API_KEY." });
});

describe("scratch space", () => {
  test("is empty again after successes and failures", async () => {
    const env = { TMPDIR: scratchFolder(), PATH: systemPath };
    for (const ending of ["echo Hello.", "exit 1", "kill -9 $$"]) {
      await readThrough(speaker(`mktemp >&2; ${ending}`), await fixture("voice.caf"), { env });
    }
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });

  test("that a killed process left is removed, and a living one's is kept", async () => {
    const env = { TMPDIR: scratchFolder() };
    const script = `const { createScratch } = await import("${import.meta.dirname}/scratch.ts");
      await createScratch(process.env); process.kill(process.pid, "SIGKILL");`;
    const { pid } = spawnSync(process.execPath, ["--input-type=module", "-e", script], { env });
    const [abandoned] = readdirSync(env.TMPDIR);
    const living = abandoned.replace(`-${pid}-`, `-${process.ppid}-`);
    mkdirSync(join(env.TMPDIR, living));

    await readThrough(speaker(), await fixture("voice.wav"), { env });
    expect(readdirSync(env.TMPDIR)).toEqual([living]);
  });
});

test.for([
  [{ status: 404 }, "HTTP 404. Check baseUrl and the model."],
  [vendorError(404, "Not found."), "HTTP 404: Not found. Check baseUrl and the model."],
] as const)("the reply %j says what to check", async ([reply, message]) => {
  await using vendor = await startVendorServer(() => reply);
  const entry = entryFor("image", { provider: "mine", model: "a", baseUrl: vendor.url });
  expect(await readThrough(entry, await fixture("photo.jpg"))).toMatchObject({ reason: "badRequest", message });
});

test("a picture that is cut short has a loss", async () => {
  const path = join(scratchFolder(), "cut.jpg");
  writeFileSync(path, readFileSync(await fixture("photo.jpg")).subarray(0, -200));
  await using media = await readerWith({}).open(await localFile(path), "image");
  expect(await media.inspect()).toEqual({ losses: [lossOf("damaged", "cut short")] });
});

import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fixture, generate, localFile, scratchWorkspace, synthetic, voice } from "../../../../test/support/fixtures.ts";
import { lossOf } from "../../../../test/support/losses.ts";
import { needShared, sharedPath } from "../../../../test/support/shared.ts";
import { capped, withPrelude } from "../../../../test/support/wrapped-tools.ts";
import { decodeAudio } from "./decode.ts";

async function decode(path, change = (bytes) => bytes) {
  await using workspace = await scratchWorkspace();
  return await decodeAudio(await workspace.save(change(await readFile(path))), workspace);
}

test.for(["ogg", "mp3", "m4a", "aac", "flac", "caf", "webm", "3gp", "wma", "aiff", "mka"])(
  "hears a nameless %s file to its end",
  async (extension) => {
    const recording = await decode(await fixture(`voice.${extension}`));
    expect(recording).toMatchObject({ hasSpeech: true, losses: [], durationSeconds: expect.closeTo(3, 0) });
  },
);

test.for([
  ["amr-nb.amr", 4.36],
  ["audio-only-amr.3gp", 3],
  ["derived/voice-adts.aac", 8.73],
  ["derived/voice-alac.caf", 8.73],
  ["derived/voice-audio-only-moov-last.mp4", 8.73],
  ["derived/voice-fragmented.mp4", 8.73],
  ["derived/voice-no-duration.webm", 8.73],
  ["derived/voice.oga", 8.73],
])("hears the real %s to its end", async ([name, seconds], context) => {
  needShared(context);
  const recording = await decode(sharedPath("media/formats", name));
  expect(recording).toMatchObject({ hasSpeech: true, losses: [], durationSeconds: expect.closeTo(seconds, 1) });
});

test("starts ffmpeg once, and not at all for a WAV that it has made itself", async () => {
  await using scratch = await scratchWorkspace();
  const starts = join(scratch.directory, "starts");
  const workspace = await withPrelude(scratch, `echo started >> '${starts}'`);

  const first = await decodeAudio(await localFile(await fixture("voice.flac")), workspace);
  const second = await decodeAudio(first.wav, workspace);

  expect(await readFile(starts, "utf8")).toBe("started\n");
  expect(second.levels).toEqual(first.levels);
  expect((await readFile(first.wav.path)).equals(await readFile(await fixture("voice.wav")))).toBe(true);
});

describe("the speech gate", () => {
  const hiss = "anoisesrc=r=16000:d=3:a=0.005:seed=1";

  test.for([
    ["silence", synthetic("anullsrc=r=16000:d=3"), false],
    ["hiss", synthetic(hiss), false],
    ["hiss that starts late", synthetic(`${hiss},adelay=1000`), false],
    ["a DC offset", synthetic("aevalsrc=0.2:s=16000:d=3"), false],
    ["a click", synthetic("aevalsrc='0.9*between(t,1,1.005)':s=16000:d=3"), false],
    ["a voice at -60 dB", [...voice(), "-af", "volume=-48dB"], true],
    ["a quiet voice over hiss", [...voice(), ...synthetic(hiss), "-lavfi", "amix=weights=0.04 1:normalize=0"], true],
    ["a voice in one channel", [...voice(), "-af", "pan=stereo|c1=c0"], true],
    ["a voice in the centre of 5.1", [...voice(), "-af", "pan=5.1|FC=c0"], true],
  ])("%s", async ([, args, hasSpeech]) => {
    expect(await decode(await generate("sound.flac", args))).toMatchObject({ hasSpeech, cancelsInMono: false });
  });

  test("stereo in opposite phase keeps its loudness", async () => {
    const opposed = await decode(await generate("opposed.flac", [...voice(), "-af", "pan=stereo|c0=c0|c1=-1*c0"]));
    const plain = await decode(await fixture("voice.flac"));
    expect(opposed).toMatchObject({ hasSpeech: true, cancelsInMono: true });
    expect(opposed.levels[10]).toBeCloseTo(plain.levels[10], 1);
  });

  test.for([
    ["formats/iphone-voice-memo.m4a", false],
    ["speech/en-fleurs-003.ogg", true],
    ["speech/fr-fleurs-000.ogg", true],
  ])("tells the real, equally quiet %s by its rise and fall", async ([name, hasSpeech], context) => {
    needShared(context);
    expect(await decode(sharedPath("media", name))).toMatchObject({ hasSpeech });
  });
});

test.for(["mp3", "aac"])("hears %s that starts inside a frame", async (extension) => {
  const recording = await decode(await fixture(`voice.${extension}`), (bytes) => bytes.subarray(700));
  expect(recording).toMatchObject({ hasSpeech: true, durationSeconds: expect.closeTo(3, 0) });
});

test.for(["RF64", "BW64"])("hears a WAV in %s, with a loss if it is cut short", async (magic) => {
  const path = await generate("wide.wav", [...voice(), "-rf64", "always"]);
  const whole = (bytes) => bytes.fill(magic, 0, 4);
  expect(await decode(path, whole)).toMatchObject({ losses: [], durationSeconds: expect.closeTo(3, 0) });
  expect((await decode(path, (bytes) => whole(bytes).subarray(0, 50_000))).losses).toHaveLength(1);
});

describe("a damaged file", () => {
  test.for(["ogg", "wav", "mp3", "flac", "aac", "m4a", "webm"])(
    "in %s gives what it has, with a loss",
    async (type) => {
      const path = await generate(`voice.${type}`, [
        ...voice(10),
        ...(type === "m4a" ? ["-movflags", "faststart"] : []),
      ]);
      const recording = await decode(path, (bytes) => bytes.subarray(0, bytes.length * 0.6));
      expect(recording).toMatchObject({ hasSpeech: true, losses: [lossOf("damaged", "cut short")] });
      expect(recording.durationSeconds).toBeLessThan(7);
      expect(recording.losses[0].start).toBeCloseTo(recording.durationSeconds, 1);
    },
  );

  test.for([
    ["webm", ["-live", "1"]],
    ["m4a", ["-movflags", "frag_keyframe+empty_moov", "-frag_duration", "1000000"]],
    ["aiff", []],
    ["caf", []],
    ["wma", []],
  ])("in %s %j is cut short without its last few bytes", async ([type, args]) => {
    const path = await generate(`voice.${type}`, [...voice(), ...args]);
    const { losses, breaks, durationSeconds } = await decode(path, (bytes) => bytes.subarray(0, -601));
    expect([losses, breaks]).toEqual([[lossOf("damaged", "cut short")], [durationSeconds]]);
  });

  test.for([
    ["voice.m4a", 5000],
    ["voice.ogg", 200],
    ["voice.wav", 44],
  ])("with no sound left, as %s after %i bytes, is unreadable", async ([name, length]) => {
    const decoding = decode(await fixture(name), (bytes) => bytes.subarray(0, length));
    await expect(decoding).rejects.toMatchObject({ reason: "unreadable" });
  });

  test("is not what Chrome's recording is, which ends in the id of a next block", async () => {
    const asChrome = (bytes) => Buffer.concat([bytes, Buffer.from([0xa3])]);
    expect(await decode(await fixture("voice.webm"), asChrome)).toMatchObject({ losses: [] });
  });

  test("is not what a WAV is whose recorder never knew its length", async () => {
    const streamed = (bytes) => bytes.fill(0xff, 4, 8).fill(0xff, 40, 44);
    expect(await decode(await fixture("voice.wav"), streamed)).toMatchObject({ durationSeconds: 3, losses: [] });
  });
});

describe("the limit of six hours", () => {
  const hours = (count) => [
    ...synthetic(`anullsrc=r=500:cl=mono:d=${count * 3600}`),
    "-c:a",
    "flac",
    "-frame_size",
    "4096",
  ];
  /** Sets the count of samples in a FLAC file's header. Zero means unknown. */
  const stating = (samples) => (bytes) => {
    bytes.writeUInt32BE(samples, 22);
    return bytes;
  };

  test.for([
    ["an honest header", "flac", [], (bytes) => bytes],
    ["a header that says 3 s", "flac", [], stating(1500)],
    ["a header with no length", "flac", [], stating(0)],
    ["a live stream's header", "mka", ["-live", "1"], (bytes) => bytes],
    ["Ogg's pages", "oga", [], (bytes) => bytes],
  ])("refuses seven behind %s, long before it has decoded six", async ([, extension, args, change]) => {
    await using scratch = await scratchWorkspace();
    const file = await scratch.save(
      change(await readFile(await generate(`long.${extension}`, [...hours(7), ...args]))),
    );

    const decoding = decodeAudio(file, await capped(scratch, { megabytes: 400, cpuSeconds: 10 }));

    await expect(decoding).rejects.toMatchObject({ reason: "tooLarge", message: expect.stringContaining("6 hours") });
    const wav = (await readdir(scratch.directory)).find((name) => name.endsWith(".wav"));
    expect((await stat(join(scratch.directory, wav))).size).toBeLessThan(3 * 3600 * 32_000);
  });

  test.for(["flac", "oga", "mka"])("lets a quarter of an hour of %s through", async (extension) => {
    expect(await decode(await generate(`long.${extension}`, hours(0.25)))).toMatchObject({ durationSeconds: 900 });
  });

  test("does not believe a header that overstates", async () => {
    const recording = await decode(await fixture("voice.flac"), stating(16_000 * 7 * 3600));
    expect(recording).toMatchObject({ durationSeconds: 3, hasSpeech: true });
  });
});

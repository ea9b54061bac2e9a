import { readFile, stat } from "node:fs/promises";
import { encode } from "silk-wasm";
import { describe, expect, test } from "vitest";
import { generate, localFile, marked, scratchWorkspace, synthetic } from "../../../../test/support/fixtures.ts";
import { lossOf } from "../../../../test/support/losses.ts";
import {
  damaged,
  from,
  joined,
  jumpAt,
  junk,
  missingFrom,
  samplesIn,
  samplesOfWav,
  spoken,
  talk,
} from "../../../../test/support/sounds.ts";
import { capped } from "../../../../test/support/wrapped-tools.ts";
import { decodeAudio } from "./decode.ts";
import { prepareAudio } from "./prepare.ts";

const accepted = {
  types: ["ogg", "mpeg", "mp4", "wav", "flac", "webm"].map((type) => `audio/${type}`),
  maxBytes: 25e6,
};

/** What the engine hears of a file, and what a vendor is sent. */
async function listen(bytes) {
  await using workspace = await scratchWorkspace();
  const recording = await decodeAudio(await workspace.save(bytes), workspace);
  const { path } = await prepareAudio(recording, accepted, workspace);
  const heard = await samplesOfWav(recording.wav.path);
  return { ...recording, heard, sent: await samplesIn(path), sentBytes: await readFile(path) };
}

async function expectWhole(bytes, scripts, slackSeconds?) {
  const result = await listen(bytes);
  expect(result.losses).toEqual([]);
  expect(await missingFrom(result.heard, scripts, slackSeconds)).toEqual([]);
  expect(await missingFrom(result.sent, scripts, slackSeconds)).toEqual([]);
  return result;
}

const opus = ["-c:a", "libopus"];
const stereo = ["-ac", "2", "-ar", "48000"];
const bare = ["-id3v2_version", "0", "-write_xing", "0"];

describe("joined files", () => {
  test.for([
    ["ogg", opus, "ogg", opus],
    ["ogg", opus, "ogg", [...opus, ...stereo]],
    ["ogg", ["-c:a", "libvorbis"], "ogg", ["-c:a", "libvorbis", "-ar", "44100"]],
    ["ogg", ["-c:a", "flac"], "ogg", opus],
    ["mp3", [], "mp3", []],
    ["mp3", ["-write_id3v1", "1", "-metadata", "title=a", "-q:a", "4"], "mp3", stereo],
    ["mp3", ["-id3v2_version", "0"], "mp3", ["-id3v2_version", "0"]],
    ["mp3", bare, "mp3", [...bare, ...stereo]],
    ["aac", [], "aac", stereo],
    ["aac", ["-write_id3v2", "1"], "aac", ["-write_id3v2", "1"]],
    ["flac", [], "flac", stereo],
    ["webm", [], "webm", stereo],
    ["webm", ["-live", "1"], "webm", ["-live", "1", "-output_ts_offset", "3"]],
    ["wav", [], "wav", stereo],
    ["wav", ["-seekable", "0"], "wav", ["-seekable", "0"]],
    ["m4a", [], "m4a", stereo],
    ["aiff", [], "aiff", []],
    ["caf", [], "caf", []],
    ["wma", [], "wma", []],
    ["wav", [], "mp3", []],
    ["mp3", [], "ogg", opus],
  ])("%s %j, then %s %j", async ([first, firstArgs, second, secondArgs]) => {
    const bytes = await joined(spoken(`a.${first}`, 0, firstArgs), spoken(`b.${second}`, 1, secondArgs));
    await expectWhole(bytes, [from(0, 0), from(3, 1)], 0.3);
  });

  test.for(["ogg", "wav", "flac", "mp3"])(
    "%s whose first file is cut short gives the second, with a loss",
    async (type) => {
      const first = await readFile(await spoken(`a.${type}`, 0, [], 6));
      const { heard, losses, durationSeconds } = await listen(
        Buffer.concat([first.subarray(0, first.length * 0.7), await joined(spoken(`b.${type}`, 1))]),
      );
      expect(await missingFrom(heard, [from(0, 0, 1), from(durationSeconds - 3, 1)])).toEqual([]);
      expect(losses).toHaveLength(1);
    },
  );
});

describe("a WAV's header", () => {
  const list = Buffer.from("LIST\x12\0\0\0INFOINAM\x06\0\0\0title\0", "latin1");
  const own = Buffer.concat([Buffer.from("mine\0\x80\0\0", "latin1"), junk(0x8000)]);
  async function stating(dataBytes, args) {
    const bytes = await readFile(await spoken("a.wav", 0, args));
    const at = bytes.indexOf("data") + 4;
    bytes.writeUInt32LE(dataBytes, at);
    bytes.writeUInt32LE(at - 4 + dataBytes, 4);
    return bytes;
  }

  test.for([
    [0, []],
    [24_000, []],
    [24_000, [...stereo, "-c:a", "pcm_s24le"]],
    [4000, ["-ar", "8000", "-c:a", "pcm_mulaw"]],
  ])("that covers %i bytes of %j is not believed", async ([dataBytes, args]) => {
    const bytes = await stating(dataBytes, args);
    for (const file of [bytes, Buffer.concat([bytes, list])]) {
      expect((await expectWhole(file, [from(0, 0)])).durationSeconds).toBe(3);
    }
  });

  test("is believed where only chunks follow", async () => {
    const bytes = Buffer.concat([await joined(spoken("a.wav", 0)), own, list]);
    expect(await listen(bytes)).toMatchObject({ durationSeconds: 3, losses: [], isPlain: true });
  });
});

describe("the player's clock", () => {
  const formats = [
    ["webm", []],
    ["mka", ["-c:a", "pcm_s16le"]],
    ["mka", ["-c:a", "libmp3lame", "-ar", "44100"]],
    ["m4a", stereo],
  ];

  test.for(formats)("holds for %s %j that starts late and pauses", async ([type, args]) => {
    const path = await spoken(`a.${type}`, 0, ["-af", jumpAt(2, 20), ...args, "-output_ts_offset", "5"]);
    await expectWhole(await readFile(path), [{ speaker: 0, times: [5, 6, 27] }]);
  });

  test("holds for Ogg that pauses", async () => {
    const path = await spoken("a.ogg", 0, ["-af", jumpAt(2, 20), ...opus, "-page_duration", "20000"]);
    await expectWhole(await readFile(path), [{ speaker: 0, times: [0, 1, 22] }]);
  });

  test.for([
    ["ogg", [...opus, "-output_ts_offset", "50"]],
    ["webm", ["-output_ts_offset", "90000"]],
  ])("starts at zero for %s taken from a broadcast", async ([type, args]) => {
    await expectWhole(await readFile(await spoken(`a.${type}`, 0, args)), [from(0, 0)]);
  });

  test("a gap of hours takes no memory and no disk", async () => {
    await using scratch = await scratchWorkspace();
    const file = await localFile(await spoken("a.webm", 0, ["-af", jumpAt(2, 5 * 3600)]));
    const { wav, durationSeconds } = await decodeAudio(file, await capped(scratch, { megabytes: 400, cpuSeconds: 2 }));
    expect(durationSeconds).toBeCloseTo(5 * 3600 + 3, 0);
    expect((await stat(wav.path)).blocks * 512).toBeLessThan(1e6);
  });

  test.for([
    ["a gap", () => joined(spoken("a.webm", 0, ["-af", jumpAt(2, 6 * 3600 + 120)]))],
    ["a gap of days", () => joined(spoken("a.webm", 0, ["-af", jumpAt(2, 100 * 3600)]))],
    ["joined files", () => joined(...[0, 1].map((it) => spoken("a.webm", it, ["-af", jumpAt(2, 3 * 3600 + 60)])))],
  ])("counts towards the limit, with %s", async ([, make]) => {
    await expect(listen(await make())).rejects.toMatchObject({ reason: "tooLarge" });
  });
});

describe("damage in the middle", () => {
  test.for(["ogg", "opus", "mp3", "aac", "m4a", "flac", "webm", "wma", "ac3", "wv"])(
    "of %s gives a loss",
    async (type) => {
      const { losses, heard } = await listen(damaged(await readFile(await spoken(`a.${type}`, 0, [], 12))));
      expect(losses).toEqual([lossOf("damaged", "damaged")]);
      expect(await missingFrom(heard, [from(0, 0, 2)])).toEqual([]);
    },
  );

  test.for(["ogg", "opus", "mp3", "aac", "m4a", "flac", "webm", "wma"])("of %s is not put at its end", async (type) => {
    const whole = await readFile(await spoken(`a.${type}`, 0, [], 12));
    const scratched = Buffer.from(whole).fill(junk(300), whole.length >> 1, (whole.length >> 1) + 300);
    for (const bytes of [damaged(whole), scratched]) {
      const { losses, breaks } = await listen(bytes);
      expect([losses.map(({ start }) => start), breaks]).toEqual([[undefined], []]);
    }
  });

  test.for([
    ["webm", ["-live", "1"]],
    ["aac", []],
    ["ac3", []],
  ])("is not what %s %j has whose sound is lost from there on", async ([type, args]) => {
    const bytes = await readFile(await spoken(`a.${type}`, 0, args, 12));
    const { breaks, durationSeconds } = await listen(bytes.fill(0, Math.floor(bytes.length * 0.9)));
    expect(breaks).toEqual([durationSeconds]);
  });

  test.for([
    ["an APE tag", Buffer.concat([Buffer.from("APETAGEX"), junk(3000)])],
    ["padding", Buffer.alloc(3000)],
    ["an ID3v1 tag", Buffer.from("TAG".padEnd(128))],
  ])("is not what %s behind an MP3 is", async ([, tail]) => {
    await expectWhole(Buffer.concat([await joined(spoken("a.mp3", 0)), tail]), [from(0, 0)]);
  });
});

describe("SILK", () => {
  async function silk(rate, seconds = 3) {
    const wav = await readFile(await spoken("a.wav", 0, ["-ar", `${rate}`], seconds));
    return Buffer.from((await encode(wav.subarray(44), rate)).data);
  }

  test.for([8000, 24_000])("at %i Hz is read with WeChat's leading byte, and without", async (rate) => {
    const bytes = await silk(rate);
    await expectWhole(bytes, [from(0, 0)]);
    await expectWhole(Buffer.concat([bytes.subarray(1), Buffer.from([0xff, 0xff])]), [from(0, 0)]);
  });

  test("keeps its time over minutes", async () => {
    const bytes = await silk(8000);
    const [packets, one] = [bytes.subarray(10), await listen(bytes)];
    const long = Buffer.concat([bytes, ...Array(24).fill(packets)]);
    await expectWhole(long, [from(24 * one.durationSeconds, 0)], 0.03);
  });

  test("has a loss if it is cut short or damaged, and is unreadable with no packets", async () => {
    const bytes = await silk(16_000);
    expect((await listen(bytes.subarray(0, -7))).losses).toHaveLength(1);
    expect((await listen(damaged(bytes))).losses).toHaveLength(1);
    await expect(listen(bytes.subarray(0, 14))).rejects.toMatchObject({ reason: "unreadable" });
  });
});

test("speech in the channel that is labelled as bass is heard", async () => {
  await expectWhole(await joined(spoken("a.flac", 0, ["-af", "pan=5.1|LFE=c0"])), [from(0, 0)]);
});

test.for([
  ["m4a", ["-metadata", "location=+48.8577+002.2950/"]],
  ["m4a", ["-movflags", "use_metadata_tags", "-metadata", "com.apple.quicktime.location.ISO6709=+48.8577+002.2950/"]],
  ["opus", ["-metadata", "LOCATION=+48.8577+002.2950/"]],
  ["mp3", ["-metadata", "GPS_POSITION=+48.8577+002.2950/"]],
  ["flac", ["-metadata", "geo_latitude=48.8577"]],
])("a vendor is not told where %s %j was recorded", async ([type, args]) => {
  const { sentBytes } = await expectWhole(await joined(spoken(`a.${type}`, 0, args)), [from(0, 0)]);
  expect(sentBytes.toString("latin1")).not.toMatch(/48\.8577|loci/);
});

test("cover art, which may be a photo with its own GPS data, is not sent", async () => {
  const cover = await generate("cover.jpg", [...marked(), "-frames:v", "1"]);
  const path = await generate("a.mp3", [...synthetic(talk(0)), "-i", cover, "-map", "0", "-map", "1", "-c:v", "copy"]);
  expect((await expectWhole(await readFile(path), [from(0, 0)])).sentBytes.includes("APIC")).toBe(false);
});

import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { generate, localFile, marked, moving, scratchWorkspace, synthetic } from "../../../../test/support/fixtures.ts";
import { lossOf } from "../../../../test/support/losses.ts";
import { pixelsOf } from "../../../../test/support/pictures.ts";
import {
  damaged,
  from,
  joined,
  jumpAt,
  missingFrom,
  samplesIn,
  samplesOfWav,
  talk,
} from "../../../../test/support/sounds.ts";
import { decodeAudio, mixVoices } from "../audio/decode.ts";
import { sampleFrames } from "./frames.ts";
import { inspectVideo } from "./inspect.ts";
import { prepareVideo } from "./prepare.ts";
import { extractSound } from "./sound.ts";

const accepted = { types: ["video/mp4", "video/quicktime", "video/webm"], maxBytes: 2e7 };
const vp8 = ["-c:v", "libvpx", "-cpu-used", "8", "-auto-alt-ref", "0"];
const vp9 = ["-c:v", "libvpx-vp9", "-cpu-used", "8"];

async function open(file) {
  const workspace = await scratchWorkspace();
  const video = await inspectVideo(await (Buffer.isBuffer(file) ? workspace.save(file) : localFile(file)), workspace);
  return {
    ...video,
    sheet: () => sampleFrames(video, workspace),
    sound: () => extractSound(video, workspace),
    prepared: () => prepareVideo(video, accepted, workspace),
    sent: async () => (await prepareVideo(video, accepted, workspace)).path,
    heard: async () => mixVoices(await decodeAudio(await extractSound(video, workspace), workspace), workspace),
    [Symbol.asyncDispose]: workspace[Symbol.asyncDispose],
  };
}

/** The first frame from that time on, which is what a model that samples a video would take. */
const frameAt = async (path, seconds) =>
  pixelsOf(await generate("frame.png", ["-i", path, "-ss", `${seconds}`, "-frames:v", "1"]));

async function showsGreen({ path }) {
  const { colourAt } = await pixelsOf(path);
  return [0.15, 0.45, 0.85].some((x) => [0.15, 0.45, 0.85].some((y) => colourAt(x, y) === "green"));
}

describe("a frame that is held", () => {
  /** Red, but for one green frame that stays ten seconds. */
  const screen = (frames, held, size = "64x48") => [
    ...synthetic(
      `color=red:s=${size}:r=25,trim=end_frame=${frames},drawbox=c=lime:t=fill:enable='eq(n,${held})',setpts='PTS+gt(N,${held})*10/TB'`,
    ),
    ...["-fps_mode", "passthrough"],
  ];

  test.for([
    ["mp4", []],
    ["webm", vp9],
    ["ts", []],
    ["flv", []],
  ])("in %s is on the sheet, and on screen in what a vendor is sent", async ([type, codec]) => {
    await using video = await open(await generate(`screen.${type}`, [...screen(8, 3), ...codec]));
    expect(video.losses).toEqual([]);
    expect(await showsGreen(await video.sheet())).toBe(true);
    expect((await frameAt(await video.sent(), 5)).colourAt(0.5, 0.5)).toBe("green");
  });

  test("at the end, while the sound goes on, is too", async () => {
    await using video = await open(await generate("screen.mp4", [...synthetic(talk(0, 12)), ...screen(4, 3)]));
    expect(await showsGreen(await video.sheet())).toBe(true);
    expect((await frameAt(await video.sent(), 9)).colourAt(0.5, 0.5)).toBe("green");
  });

  test.for(["mp4", "mkv", "ts"])("in %s that is too long to decode is sought", async (type) => {
    const long = await generate("screen.mp4", [
      ...screen(18_500, 7030, "32x32"),
      "-g",
      "100",
      "-sc_threshold",
      "0",
      "-preset",
      "superfast",
    ]);
    await using video = await open(await generate(`screen.${type}`, ["-i", long, "-c", "copy"]));
    const sheet = await video.sheet();
    expect([await showsGreen(sheet), sheet.losses]).toEqual([true, undefined]);
    expect(sheet.sheet.times).toContainEqual(expect.closeTo(281.2, 1));
  });
});

test.for([
  ["webm", [...vp8, "-pix_fmt", "yuva420p"]],
  ["webm", [...vp9, "-pix_fmt", "yuva420p"]],
  ["mov", ["-c:v", "qtrle"]],
])("black and white drawings on transparency both show, in %s %j", async ([type, codec]) => {
  const boxes = "drawbox=w=20:h=20:c=black:t=fill:replace=1,drawbox=x=44:w=20:h=20:c=white:t=fill:replace=1";
  await using video = await open(
    await generate(`sticker.${type}`, [...synthetic(`color=black@0:s=64x64:d=0.4,format=rgba,${boxes}`), ...codec]),
  );
  for (const { at } of [await pixelsOf((await video.sheet()).path), await frameAt(await video.sent(), 0)]) {
    const [black, ground, white] = [at(0.1, 0.1)[0], at(0.5, 0.8)[0], at(0.9, 0.1)[0]];
    expect(Math.min(ground - black, white - ground)).toBeGreaterThan(60);
  }
});

describe("the sound", () => {
  async function expectWhole(path, scripts) {
    await using video = await open(path);
    const heard = await video.heard();
    expect([...video.losses, ...heard.losses]).toEqual([]);
    expect(await missingFrom(await samplesOfWav(heard.wav.path), scripts)).toEqual([]);
    expect(await missingFrom(await samplesIn(await video.sent()), scripts)).toEqual([]);
  }
  const formats = [
    ["mp4", []],
    ["mov", ["-c:a", "alac", "-frame_size", "4096"]],
    ["webm", vp8],
    ["mkv", ["-c:a", "ac3", "-ar", "48000"]],
    ["ts", ["-c:a", "aac", "-pes_payload_size", "0"]],
    ["flv", ["-c:v", "libx264", "-c:a", "aac"]],
  ];

  test.for(formats)("of %s keeps its offset and its gap", async ([type, args]) => {
    const late = `${talk(0)},${jumpAt(2, 15)}`;
    await expectWhole(await generate(`late.${type}`, [...moving(28), "-itsoffset", "9", ...synthetic(late), ...args]), [
      { speaker: 0, times: [9, 10, 26] },
    ]);
  });

  test.for(formats.slice(0, 5))("of %s keeps each speaker's track", async ([type, args]) => {
    const inputs = [...moving(7), ...synthetic(talk(0)), "-itsoffset", "4", ...synthetic(talk(1))];
    const path = await generate(`two.${type}`, [...inputs, "-map", "0", "-map", "1", "-map", "2", ...args]);
    await expectWhole(path, [from(0, 0), from(4, 1)]);
  });

  test.for([1, 0.2])("of a clip that was trimmed by %d s starts where the player does", async (seconds) => {
    const whole = await generate("whole.mp4", [
      ...moving(4),
      ...synthetic(talk(0)),
      "-af",
      `adelay=${seconds * 1000},asetpts=N/SR/TB`,
    ]);
    await expectWhole(await generate("trimmed.mp4", ["-ss", `${seconds}`, "-i", whole, "-c", "copy"]), [from(0, 0)]);
  });

  test("of dubs is the default one alone, and the other is named", async () => {
    const tags = [
      "-metadata:s:1",
      "language=deu",
      "-metadata:s:2",
      "language=eng",
      "-disposition:1",
      "0",
      "-disposition:2",
      "default",
    ];
    const inputs = [...moving(3), ...synthetic(talk(0)), ...synthetic(talk(1)), "-map", "0", "-map", "1", "-map", "2"];
    await using video = await open(await generate("dubs.mp4", [...inputs, ...tags]));
    expect(await missingFrom(await samplesIn(await video.sent()), [from(0, 0), from(0.01, 1)])).toEqual([0, 1, 2]);
    for (const { losses } of [await video.prepared(), await video.heard()]) {
      expect(losses).toEqual([lossOf("unreadSound", "Sound track 1 (German)")]);
    }
  });

  test("and the picture of a file that starts late are on one clock", async () => {
    const path = await generate("late.mkv", [...moving(3), ...synthetic(talk(0)), "-output_ts_offset", "4"]);
    await expectWhole(path, [from(4, 0)]);
    await using video = await open(path);
    const { durationSeconds, times } = (await video.sheet()).sheet;
    expect([durationSeconds, times[0]].map(Math.floor)).toEqual([7, 4]);
  });
});

describe("where it was filmed", () => {
  const place = "+48.8577+002.2950/";
  const turned = async (name, args) => {
    const level = await generate("level.mp4", [...marked(), "-t", "0.4"]);
    return generate(name, ["-display_rotation", "-90", "-i", level, ...args, "-c:v", "copy"]);
  };

  test.for([
    ["a.mp4", ["-metadata", `location=${place}`]],
    ["a.mov", ["-metadata", `location=${place}`]],
    ["a.mov", ["-movflags", "use_metadata_tags", "-metadata", `com.apple.quicktime.location.ISO6709=${place}`]],
    ["a.mp4", ["-f", "srt", "-i", `data:,1\n00:00:00,000 --> 00:00:00,300\n${place}\n`, "-c:s", "mov_text"]],
  ])("is taken out of %s %j, which stays upright", async ([name, args]) => {
    const path = await turned(name, args);
    const telling = /48\.8577|loci/;
    expect(await readFile(path, "latin1")).toMatch(telling);
    await using video = await open(path);
    const sent = await video.sent();
    expect(await readFile(sent, "latin1")).not.toMatch(telling);
    const frame = await frameAt(sent, 0);
    expect([frame.width, frame.colourAt(0.8, 0.2)]).toEqual([240, "red"]);
  });
});

describe("the limit of six hours", () => {
  const seconds = 6 * 3600 + 120;
  const twoFrames = (apart) => [...synthetic(`color=s=32x32:r=1:d=2,setpts=N*${apart}/TB`), "-fps_mode", "passthrough"];

  test.for([
    ["frames", "mp4", synthetic(`color=s=16x16:r=1/120:d=${seconds}`)],
    ["a stream's frames", "ts", [...synthetic(`color=s=16x16:r=1/30:d=${seconds}`), "-c:v", "libx264", "-bf", "0"]],
    ["two frames", "mkv", twoFrames(seconds)],
    ["its sound", "mkv", [...moving(), ...synthetic(`${talk(0)},${jumpAt(2, seconds)}`)]],
    ["its start", "mkv", [...twoFrames(3 * 3600), "-output_ts_offset", `${3 * 3600 + 120}`]],
  ])("is passed by two minutes of %s", async ([, type, args]) => {
    await expect(open(await generate(`long.${type}`, args))).rejects.toMatchObject({ reason: "tooLarge" });
  });

  test("is not passed by six hours", async () => {
    await using video = await open(await generate("long.mp4", synthetic("color=s=16x16:r=1/120:d=21600")));
    expect(video).toMatchObject({ durationSeconds: 21_600, losses: [] });
  });
});

describe("a loss", () => {
  const formats = [
    ["mp4", ["-movflags", "faststart"]],
    ["mkv", []],
    ["webm", vp8],
    ["ts", []],
    ["avi", []],
    ["flv", ["-ar", "22050"]],
    ["wmv", []],
    ["webm", [...vp8, "-live", "1"]],
  ];
  const film = (type, args) => generate(`film.${type}`, [...moving(6), ...synthetic(talk(0, 6)), ...args]);

  test.for(formats)("comes for %s that is damaged or cut short, and not for the whole", async ([type, args]) => {
    const bytes = await readFile(await film(type, args));
    const counts = [];
    for (const file of [bytes, damaged(bytes), bytes.subarray(0, bytes.length * 0.61)]) {
      await using video = await open(file);
      counts.push(video.losses.length + ((await video.sheet()).losses?.length ?? 0));
    }
    expect(counts).toEqual([0, 1, 1]);
  });

  test.for(formats)("in %s breaks the last word only if it is at the end", async ([type, args]) => {
    const bytes = await readFile(await film(type, args));
    const counts = [];
    for (const file of [damaged(bytes), bytes.subarray(0, bytes.length * 0.61)]) {
      await using video = await open(file);
      counts.push((await video.sound()).breaks?.length);
    }
    expect(counts).toEqual([undefined, 1]);
  });

  test("comes for damage in a video that is too large to decode for a check", async () => {
    const large = await generate("large.mp4", [...synthetic("testsrc2=s=1280x720:d=1"), "-preset", "ultrafast"]);
    const bytes = await readFile(await generate("looped.mp4", ["-stream_loop", "14", "-i", large, "-c", "copy"]));
    await using whole = await open(bytes);
    await using torn = await open(damaged(bytes));
    expect([whole.losses, torn.losses]).toEqual([[], [lossOf("damaged", "damaged")]]);
  });

  test("does not come for two transport streams joined, which play as one", async () => {
    await using video = await open(await joined(film("ts", []), film("ts", [])));
    expect(video).toMatchObject({ losses: [], durationSeconds: expect.closeTo(12, 0) });
    const heard = await samplesOfWav((await video.heard()).wav.path);
    expect(await missingFrom(heard, [from(0, 0, 6), from(6, 0, 6)], 0.3)).toEqual([]);
  });
});

describe("joined videos", () => {
  const codecs = { webm: vp8, mpg: ["-r", "25"], flv: ["-ar", "22050"], "h264.ts": ["-c:v", "libx264", "-c:a", "aac"] };
  const clip = (type, colour, size, sound) =>
    generate(`clip.${type}`, [...synthetic(`color=${colour}:s=${size}:r=10:d=4`), ...sound, ...(codecs[type] ?? [])]);

  test.for([
    ["mp4", "mp4"],
    ["webm", "webm"],
    ["avi", "avi"],
    ["flv", "flv"],
    ["wmv", "mkv"],
    ["mov", "ts"],
    ["ts", "mp4"],
    ["avi", "mpg"],
    ["h264.ts", "ts"],
  ])("in %s and %s are both seen and heard, on one clock", async ([first, second]) => {
    await using video = await open(
      await joined(clip(first, "red", "96x64", synthetic(talk(0))), clip(second, "lime", "48x80", synthetic(talk(1)))),
    );
    const [heard, frames, sent] = [await video.heard(), await video.sheet(), await video.sent()];
    const scripts = [from(0, 0), from(4, 1)];
    expect([...video.losses, ...heard.losses]).toEqual([]);
    expect(await missingFrom(await samplesOfWav(heard.wav.path), scripts, 0.3)).toEqual([]);
    expect(await missingFrom(await samplesIn(sent), scripts, 0.3)).toEqual([]);
    expect(frames.sheet.times.map((time) => time > 3.9)).toEqual([false, true]);
    expect((await pixelsOf(frames.path)).colourAt(0.75, 0.5)).toBe("green");
    const colours = await Promise.all([3.5, 4.5].map(async (time) => (await frameAt(sent, time)).colourAt(0.5, 0.5)));
    expect(colours).toEqual(["red", "green"]);
  });

  test("keep their clock where the first is mute, and say where the second breaks off", async () => {
    const bytes = await joined(clip("mp4", "red", "96x64", []), clip("mkv", "lime", "96x64", synthetic(talk(1, 4))));
    await using video = await open(bytes.subarray(0, -4000));
    expect(await missingFrom(await samplesOfWav((await video.heard()).wav.path), [from(4, 1, 1)])).toEqual([]);
    expect(video.losses).toMatchObject([
      { code: "damaged", start: expect.closeTo(video.durationSeconds, 1), end: expect.closeTo(8, 0) },
    ]);
  });

  test("name the pictures that follow a recording", async () => {
    await using workspace = await scratchWorkspace();
    const bytes = await joined(generate("a.m4a", synthetic(talk(0))), clip("mp4", "red", "96x64", synthetic(talk(1))));
    const { losses } = await decodeAudio(await workspace.save(bytes), workspace);
    expect(losses).toMatchObject([{ code: "unreadFrames", start: expect.closeTo(3, 0) }]);
  });
});

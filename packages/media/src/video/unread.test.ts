import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { generate, marked, moving, scratchWorkspace, synthetic } from "../../../../test/support/fixtures.ts";
import { lossOf } from "../../../../test/support/losses.ts";
import { spoken, talk } from "../../../../test/support/sounds.ts";
import { mediaFileOf } from "../media-file.ts";

async function lossesOf(path: string, change = (bytes) => bytes) {
  await using workspace = await scratchWorkspace();
  const file = await workspace.save(change(await readFile(path)));
  return (await mediaFileOf(file, file.contentType.split("/")[0]).inspect(workspace)).losses;
}

describe("a second track", () => {
  const both = ["-map", "0", "-map", "1"];
  const subtitles = ["-f", "srt", "-i", "data:,1\n00:00:00,000 --> 00:00:01,000\nThe code is 4711.\n"];
  const chapters = [
    "-f",
    "ffmetadata",
    "-i",
    "data:,;FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=2\ntitle=One\n",
  ];
  const cover = [...synthetic("color=red:s=64x64:r=1:d=1"), ...both];

  test.for([
    ["mp4", moving(), "mov_text"],
    ["mkv", moving(), "ass"],
    ["mp4", synthetic(talk(0)), "mov_text"],
    ["mka", synthetic(talk(0)), "srt"],
  ])("of subtitles is a loss, in %s (%#)", async ([type, main, codec]) => {
    const path = await generate(`a.${type}`, [...main, ...subtitles, ...both, "-c:s", codec]);
    expect(await lossesOf(path)).toEqual([lossOf("unreadText", "subtitles")]);
  });

  test.for(["mp4", "mkv", "ts"])("of pictures is a loss, in %s", async (type) => {
    const path = await generate(`a.${type}`, [...moving(), ...marked(), ...both, "-t", "2"]);
    expect(await lossesOf(path)).toEqual([lossOf("unreadFrames", "more video")]);
  });

  test.for([
    ["cover art", "mp4", [...moving(), ...cover, "-c:1", "png", "-disposition:1", "attached_pic"]],
    ["a thumbnail", "mp4", [...moving(), ...cover]],
    ["a thumbnail", "mkv", [...moving(), ...cover, "-c:1", "mjpeg"]],
    ["a depth map", "mov", [...moving(), ...moving(), ...both, "-c:1", "rawvideo", "-pix_fmt:1", "gray16be"]],
    ["chapters", "mp4", [...moving(), ...chapters]],
    ["chapters", "m4a", [...synthetic(talk(0)), ...chapters]],
    ["a time code", "mov", [...moving(), "-timecode", "01:00:00:00"]],
  ])("of %s is none, in %s", async ([, type, args]) => {
    expect(await lossesOf(await generate(`a.${type}`, args))).toEqual([]);
  });
});

describe("a start that is missing", () => {
  const late = lossOf("damaged", "start of the recording is missing");

  test.for(["libx264", "mpeg2video"])("from a stream of %s is placed before its first key frame", async (codec) => {
    const args = [...moving(6), ...synthetic(talk(0, 6)), "-c:v", codec, "-g", "30", "-sc_threshold", "1000000000"];
    const path = await generate("a.ts", codec === "libx264" ? args.with(-1, "0") : args);
    const midway = (bytes) => bytes.subarray(188 * Math.floor(bytes.length / 188 / 4));
    expect(await lossesOf(path)).toEqual([]);
    expect(await lossesOf(path, midway)).toMatchObject([
      { code: "unreadFrames", start: 0, end: expect.closeTo(1.6, 0) },
    ]);
  });

  const pagesOf = (bytes) => bytes.toString("latin1").split(/(?=OggS\0)/);
  const ogg = (codec) => spoken("a.ogg", 0, ["-c:a", codec, "-page_duration", "200000"]);

  test.for(["libopus", "libvorbis"])("from Ogg of %s shows in its pages' numbers", async (codec) => {
    const headless = (bytes) => Buffer.from(pagesOf(bytes).toSpliced(2, 6).join(""), "latin1");
    expect(await lossesOf(await ogg(codec))).toEqual([]);
    expect(await lossesOf(await ogg(codec), headless)).toEqual([late]);
  });

  test("from FLAC shows in its frames' numbers", async () => {
    const path = await generate("rest.flac", ["-i", await spoken("a.flac", 0), "-ss", "1", "-c", "copy"]);
    expect(await lossesOf(path)).toEqual([late]);
  });
});

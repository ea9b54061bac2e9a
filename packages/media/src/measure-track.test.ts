import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { fixture, generate, voice } from "../../../test/support/fixtures.ts";
import { junk } from "../../../test/support/sounds.ts";
import { measureTrack } from "./measure-track.ts";

test.for([
  ["mp3", "audio/mpeg"],
  ["wav", "audio/wav"],
  ["flac", "audio/flac"],
  ["ogg", "audio/ogg"],
  ["m4a", "audio/mp4"],
])("names and measures a track in %s", async ([extension, contentType]) => {
  const track = await measureTrack(await readFile(await fixture(`voice.${extension}`)));
  expect(track).toMatchObject({ contentType, extension });
  expect(Math.abs(track.durationSeconds - 3)).toBeLessThan(0.15);
});

test("leaves out a length that it cannot tell", async () => {
  const track = await measureTrack(await readFile(await fixture("voice.aiff")));
  expect(track).toEqual({ contentType: "audio/aiff", extension: "aiff" });
});

test("refuses an error page that came in place of a track", async () => {
  await expect(measureTrack(Buffer.from("<html>Bad gateway</html>"))).rejects.toMatchObject({ reason: "unreadable" });
});

describe.for([
  ["mp3", [], (bytes) => bytes.indexOf("Info") + 160],
  ["aac", [], () => 7],
  ["wav", [], () => 44],
  ["aiff", [], (bytes) => bytes.indexOf("SSND") + 16],
  ["flac", [], (bytes) => bytes.indexOf("fff8", 0, "hex")],
  ["opus", [], (bytes) => bytes.indexOf("OggS", bytes.indexOf("OpusTags"))],
  ["webm", [], (bytes) => bytes.indexOf("1f43b675", 0, "hex")],
  ["m4a", ["-movflags", "faststart"], (bytes) => bytes.indexOf("mdat") + 4],
])("a track in %s", ([extension, args, headerBytes]) => {
  const whole = async () => readFile(await generate(`track.${extension}`, [...voice(), ...args]));
  const refusal = { reason: "unreadable" };

  test("is refused if it ends at its header, or just after", async () => {
    const bytes = await whole();
    await expect(measureTrack(bytes)).resolves.toBeDefined();
    for (const extra of [0, 20]) {
      await expect(measureTrack(bytes.subarray(0, headerBytes(bytes) + extra))).rejects.toMatchObject(refusal);
    }
  });

  test("is refused if junk follows its signature", async () => {
    const bytes = await whole();
    await expect(measureTrack(Buffer.concat([bytes.subarray(0, 12), junk(50_000)]))).rejects.toMatchObject(refusal);
  });

  // Any bytes at all are samples.
  test.skipIf(["wav", "aiff"].includes(extension))("is refused if junk follows its header", async () => {
    const bytes = await whole();
    await expect(
      measureTrack(Buffer.concat([bytes.subarray(0, headerBytes(bytes)), junk(50_000)])),
    ).rejects.toMatchObject(refusal);
  });
});

test.for(["caf", "wma", "ac3", "wv"])("takes a track in %s, but not its first bytes alone", async (extension) => {
  const bytes = await readFile(await generate(`track.${extension}`, [...voice(), "-ar", "44100"]));
  expect(await measureTrack(bytes)).toMatchObject({ extension });
  await expect(measureTrack(bytes.subarray(0, 80))).rejects.toMatchObject({ reason: "unreadable" });
});

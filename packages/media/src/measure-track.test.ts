import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { fixture } from "../../../test/support/fixtures.ts";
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

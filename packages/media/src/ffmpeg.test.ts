import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { orFailure } from "@mediabus/core/failure";
import { expect, test, vi } from "vitest";
import { fixture, localFile, scratchWorkspace } from "../../../test/support/fixtures.ts";
import { withPrelude } from "../../../test/support/wrapped-tools.ts";
import { convert, ffmpeg } from "./ffmpeg.ts";

test.for([
  ["SIGKILL", "ffmpeg was killed by SIGKILL"],
  ["SIGTERM", "ffmpeg was stopped by SIGTERM"],
])("a %s in mid-work is a crash that names the signal, and no verdict on the file", async ([signal, message]) => {
  await using scratch = await scratchWorkspace();
  const pidFile = join(scratch.directory, "pid");
  const workspace = await withPrelude(scratch, `echo $$ > '${pidFile}'`);
  const onOutput = vi.fn();
  const source = await localFile(await fixture("long-voice.flac"));

  const outcome = orFailure(ffmpeg({ source, inputOptions: ["-re"], args: ["-f", "wav", "-"], onOutput }, workspace));
  await vi.waitFor(() => expect(onOutput).toHaveBeenCalled(), 30_000);
  process.kill(Number(await readFile(pidFile, "utf8")), signal);

  expect(await outcome).toMatchObject({ reason: "crashed", message: expect.stringContaining(message) });
});

test.for([
  ["list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nother.mp3\n#EXT-X-ENDLIST\n"],
  ["list.ffconcat", "ffconcat version 1.0\nfile other.mp3\n"],
])("%s is not followed, even if it is passed off as sound", async ([name, playlist]) => {
  await using workspace = await scratchWorkspace();
  await workspace.save(await readFile(await fixture("voice.mp3")), "other.mp3");
  const source = await workspace.save(playlist, name);
  const toWav = (contentType) =>
    orFailure(convert({ source: { ...source, contentType }, args: [] }, "audio/wav", workspace));

  expect(await toWav(source.contentType)).toMatchObject({ reason: "unsupported" });
  expect(await toWav("audio/mpeg")).toMatchObject({ reason: "unreadable" });
});

test.for(["-y", "concat:a|b.jpg", "%03d.jpg", "note (2)+é.mp4"])("a file named %s is only a file", async (name) => {
  await using workspace = await scratchWorkspace();
  const source = await workspace.save(await readFile(await fixture("voice.ogg")), name);
  expect((await convert({ source, args: [] }, "audio/wav", workspace)).bytes).toBeGreaterThan(90_000);
});

test("a message gives the cause, and no path or memory address", async () => {
  await using workspace = await scratchWorkspace();
  const toWav = (source) => orFailure(convert({ source, args: [] }, "audio/wav", workspace));
  const cut = await workspace.save((await readFile(await fixture("voice.m4a"))).subarray(0, 5000));

  expect((await toWav(cut)).message).toBe("The recording was cut off before its end was saved. Send it again, whole.");
  expect((await toWav({ ...cut, path: `${cut.path}-gone` })).message).not.toMatch(/\/|0x/);
});

test("a missing ffmpeg says how to get one", async () => {
  await using workspace = await scratchWorkspace();
  const tools = { ...workspace.tools, ffmpegPath: join(workspace.directory, "none") };
  const source = await localFile(await fixture("voice.ogg"));
  await expect(ffmpeg({ source, args: [] }, { ...workspace, tools })).rejects.toThrow("mediabus setup");
});

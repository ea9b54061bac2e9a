import { readdir, readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { generate, localFile, scratchWorkspace, synthetic } from "../../../../test/support/fixtures.ts";
import { lossOf } from "../../../../test/support/losses.ts";
import { needShared, sharedPath } from "../../../../test/support/shared.ts";
import { from, missingFrom, samplesOfWav, talk } from "../../../../test/support/sounds.ts";
import { decodeAudio, mixVoices } from "./decode.ts";
import { splitAudio } from "./split.ts";

async function decode(path, options?) {
  await using workspace = await scratchWorkspace();
  const recording = await decodeAudio(await localFile(path), workspace, options);
  const heard = await Promise.all(recording.voices.map(({ wav }) => samplesOfWav(wav.path)));
  const mixed = await samplesOfWav((await mixVoices(recording, workspace)).wav.path);
  return { ...recording, heard, mixed, parts: await splitAudio(recording, Number.POSITIVE_INFINITY, workspace) };
}

/** For each voice, which of the scripts it holds in full. */
async function whoSpeaks({ heard, losses }, scripts) {
  expect(losses).toEqual([]);
  const holds = async (samples, script) =>
    (await missingFrom(samples, [script])).length === 0 ? [script.speaker] : [];
  return Promise.all(heard.map(async (samples) => (await Promise.all(scripts.map((it) => holds(samples, it)))).flat()));
}

describe("tracks", () => {
  const silence = "anullsrc=r=16000:cl=mono:d=3";
  const later = (speaker, seconds) => `${talk(speaker)},adelay=${seconds}s`;
  const tracks = (type, graphs, args = []) =>
    generate(`tracks.${type}`, [
      ...graphs.flatMap(synthetic),
      ...graphs.flatMap((_, index) => ["-map", `${index}`]),
      ...args,
    ]);
  const secondIsDefault = ["-disposition:0", "0", "-disposition:1", "default"];
  const languages = ["-metadata:s:0", "language=deu", "-metadata:s:1", "language=eng"];
  const atOnce = [from(0, 0), from(0, 1)];

  test.for(["mka", "m4a", "webm", "ogg"])("of people who speak at once are each a voice, in %s", async (type) => {
    const recording = await decode(await tracks(type, [talk(0), silence, talk(1)]));
    expect(await whoSpeaks(recording, atOnce)).toEqual([[0], [1]]);
    expect(recording.parts.map(({ voice }) => voice)).toEqual([0, 1]);
    expect(await missingFrom(recording.mixed, atOnce)).toEqual([]);
  });

  test.for([
    ["a silent default", [silence, talk(1)], [], [[1]]],
    ["a copy that is tagged as another language", [talk(0), talk(0)], languages, [[0]]],
    ["a dub beside a silent default", [talk(0), silence], [...languages, ...secondIsDefault], [[0]]],
    ["a commentary", [talk(0), talk(1)], [...languages, "-disposition:1", "comment"], [[0], [1]]],
    ["copies", [talk(0), `${talk(0)},volume=0.3,adelay=70`], ["-c:0", "aac", "-c:1", "libopus", "-ac:1", "2"], [[0]]],
  ])("with %s", async ([, graphs, args, speakers]) => {
    expect(await whoSpeaks(await decode(await tracks("mka", graphs, args)), atOnce)).toEqual(speakers);
  });

  test.for([
    ["language", [...languages, ...secondIsDefault], "Sound track 1 (German) was not read"],
    ["disposition", ["-disposition:0", "dub", "-disposition:1", "0"], "Sound track 1 was not read"],
  ])("of a dub, by its %s, is left out and named", async ([, args, message]) => {
    const recording = await decode(await tracks("mka", [talk(0), talk(1)], args));
    expect(recording.losses).toEqual([lossOf("unreadSound", message)]);
    expect(await whoSpeaks({ ...recording, losses: [] }, atOnce)).toEqual([[1]]);
  });

  test("in two languages that take turns are no dubs", async () => {
    const recording = await decode(await tracks("mka", [talk(0), later(1, 3)], languages));
    expect(await whoSpeaks(recording, [from(0, 0), from(3, 1)])).toEqual([[0], [1]]);
  });

  test("a mix stands for the voices in it, and is never dropped for one of them", async () => {
    const mixOf = (second) => `${talk(0)}[a];${second}[b];[a][b]amix=normalize=0`;
    const inTurn = await decode(await tracks("mka", [talk(0), mixOf(later(1, 2)), later(1, 2)]));
    expect(await whoSpeaks(inTurn, [from(0, 0), from(2, 1)])).toEqual([[0, 1]]);
    const together = await decode(await tracks("mka", [talk(0), mixOf(talk(1))]));
    expect(await whoSpeaks(together, atOnce)).toContainEqual([0, 1]);
  });

  test("of two microphones that hear each other are two voices", async () => {
    const near = (weights) => `${talk(0)}[a];${later(1, 3)}[b];[a][b]amix=normalize=0:weights=${weights}`;
    const recording = await decode(await tracks("mka", [near("1 0.1"), near("0.1 1")]));
    expect(await whoSpeaks(recording, [from(0, 0), from(3, 1)])).toEqual([[0], [1]]);
  });

  test.for([
    ["behind the other", [0, 1], "1 0.1"],
    ["ahead of the other", [1, 0], "1 0.1"],
    ["with the other's leak", [0, 1], "0.1 0.1"],
  ])("a quiet voice that only talks over another, in a track %s, is a voice", async ([, order, weights]) => {
    const graphs = [talk(0, 6), `${talk(0, 6)}[a];${talk(1)},adelay=1400[b];[a][b]amix=normalize=0:weights=${weights}`];
    const { heard, losses } = await decode(
      await tracks(
        "mka",
        order.map((index) => graphs[index]),
      ),
    );
    const louder = heard[order.indexOf(1)].map((sample) => 10 * sample);
    expect(await missingFrom(heard[order.indexOf(0)], [from(0, 0, 6)])).toEqual([]);
    expect(await missingFrom(louder, [from(1.4, 1)])).toEqual([]);
    expect([await missingFrom(louder, [from(0, 0, 4)]), losses]).toEqual([
      [0, 1, 2, 3],
      [lossOf("doubtful", "under another")],
    ]);
  });

  test("a remark in another language is no dub", async () => {
    const recording = await decode(await tracks("mka", [talk(0, 9), talk(1)], languages));
    expect(await whoSpeaks(recording, atOnce)).toEqual([[0], [1]]);
  });

  test.for([
    ["at a low bit rate", ["-c:0", "flac", "-c:1", "aac", "-b:1", "16k"]],
    ["through a compressor", ["-filter:1", "acompressor=threshold=0.02:ratio=4:makeup=4"]],
  ])("a copy of real speech %s is no second voice", async ([, args], context) => {
    needShared(context);
    const speech = ["-i", sharedPath("media/speech/en-librispeech-1995-1837-0001.wav"), "-map", "0", "-map", "0"];
    expect((await decode(await generate("copies.mka", [...speech, ...args]))).voices).toHaveLength(1);
  });

  test("a copy that says something more is kept", async () => {
    const more = `${talk(0)}[a];${talk(1, 1)}[b];[a][b]concat=v=0:a=1`;
    const recording = await decode(await tracks("mka", [talk(0), more]));
    expect(await whoSpeaks(recording, [from(0, 0), from(3, 1, 1)])).toEqual([[0, 1]]);
  });

  test("one that starts late has one part, which starts near its speech", async () => {
    const { parts } = await decode(await tracks("mka", [talk(0, 50), talk(1)], ["-filter:1", "asetpts=PTS+40/TB"]));
    expect(parts).toMatchObject([
      { voice: 0, startSeconds: 0, endSeconds: expect.closeTo(50, 0) },
      { voice: 1, startSeconds: expect.closeTo(38, 0), endSeconds: expect.closeTo(43, 0) },
    ]);
  });

  test("one that cannot be decoded gives a loss", async () => {
    await using workspace = await scratchWorkspace();
    const bytes = await readFile(await tracks("mka", [talk(0), talk(1)], ["-c:0", "libopus", "-c:1", "flac"]));
    bytes.write("A_NONE", bytes.indexOf("A_OPUS"));
    const { losses, hasSpeech } = await decodeAudio(await workspace.save(bytes), workspace);
    expect([losses, hasSpeech]).toEqual([[lossOf("unreadSound", "1 of the recording's sound tracks")], true]);
  });
});

describe("channels", () => {
  const separateChannels = { separateChannels: true };
  const stereo = (inputs, pan, second = "adelay=3s") =>
    generate("call.opus", [
      ...inputs,
      "-lavfi",
      `[0]aformat=r=16000:cl=mono,apad[a];[1]aformat=r=16000:cl=mono,${second}[b];[a][b]amerge,${pan}`,
      "-b:a",
      "128k",
    ]);
  const madeUp = [...synthetic(talk(0)), ...synthetic(talk(1))];
  const inTurn = [from(0, 0), from(3, 1)];
  const apart = "pan=stereo|c0=c0|c1=c1";
  const crosstalk = "pan=stereo|c0=c0+0.12*c1|c1=c1+0.12*c0";
  const room = "pan=stereo|c0=0.6*c0+0.35*c1|c1=0.6*c1+0.35*c0";
  const dualMono = "pan=stereo|c0=0.5*c0+0.5*c1|c1=0.2*c0+0.2*c1";
  const echo =
    "channelsplit=channel_layout=stereo[l][r];[l]asplit[l1][l2];[l2]volume=0.1,adelay=250[e];[r][e]amix=normalize=0:duration=first[r1];[l1][r1]amerge,pan=stereo|c0=c0|c1=c1";

  test.for([
    ["a call", apart, [[0], [1]]],
    ["a call with crosstalk", crosstalk, [[0], [1]]],
    ["a call with an echo", `${apart},${echo}`, [[0], [1]]],
    ["a room", room, [[0, 1]]],
    ["dual mono", dualMono, [[0, 1]]],
    ["one dead channel", "pan=stereo|c0=c0+c1", [[0, 1]]],
    ["four microphones, two of them live", "pan=quad|c1=c0|c3=c1", [[0], [1]]],
  ])("of %s", async ([, pan, speakers]) => {
    const recording = await decode(await stereo(madeUp, pan), separateChannels);
    expect(await whoSpeaks(recording, inTurn)).toEqual(speakers);
    if (speakers.length === 2)
      expect(recording.voices[1].levels.subarray(0, 130).every((level) => level < -60)).toBe(true);
  });

  test("that only take turns are mixed unless asked for", async () => {
    expect(await whoSpeaks(await decode(await stereo(madeUp, apart)), inTurn)).toEqual([[0, 1]]);
  });

  test.for([
    ["a call", apart],
    ["a call with crosstalk", crosstalk],
    ["a call with an echo", `${apart},${echo}`],
    ["four microphones, two of them live", "pan=quad|c1=c0|c3=c1"],
  ])("of %s in which both speak at once are voices unasked", async ([, pan]) => {
    const recording = await decode(await stereo(madeUp, pan, "adelay=2s"));
    expect(await whoSpeaks(recording, [from(0, 0), from(2, 1)])).toEqual([[0], [1]]);
  });

  const instrument = (pitch, beat) =>
    synthetic(`aevalsrc='0.4*exp(-1.7*mod(t*${beat},1))*sin(2*PI*${pitch}*t)':s=16000:d=5`);
  test.for([
    ["a room", madeUp, room],
    ["dual mono", madeUp, dualMono],
    ["a voice and its late copy", madeUp, "pan=stereo|c0=c0|c1=c0,adelay=0|250"],
    ["a voice in the middle and one at a side", madeUp, "pan=stereo|c0=0.5*c0|c1=0.5*c0+0.5*c1"],
    ["music with an instrument on each side", [...instrument(220, 2), ...instrument(330, 1.3)], apart],
  ])("of %s stay mixed unasked, and take no more files", async ([, inputs, pan]) => {
    await using workspace = await scratchWorkspace();
    const { voices, isPlain } = await decodeAudio(await localFile(await stereo(inputs, pan, "adelay=2s")), workspace);
    expect([voices.length, isPlain, (await readdir(workspace.directory)).length]).toEqual([1, true, 1]);
  });

  test("lose nothing to the removal of crosstalk where both speak at once", async () => {
    const recording = await decode(await stereo(madeUp, crosstalk, "adelay=2s"), separateChannels);
    expect(await whoSpeaks(recording, [from(0, 0), from(2, 1)])).toEqual([[0], [1]]);
  });

  test.for([
    ["a call", apart, "adelay=11s", 2],
    ["a call in which both speak at once", apart, "anull", 2],
    ["a call with crosstalk", crosstalk, "adelay=9s", 2],
    ["a room", `${room},aecho=0.8:0.8:23|41:0.4|0.3,adelay=0|1`, "adelay=11s", 1],
    ["dual mono", dualMono, "adelay=11s", 1],
  ])("of real speech in %s", async ([, pan, second, count], context) => {
    needShared(context);
    const inputs = ["en-jfk.wav", "en-librispeech-1995-1837-0001.wav"].flatMap((name) => [
      "-i",
      sharedPath("media/speech", name),
    ]);
    expect((await decode(await stereo(inputs, pan, second), separateChannels)).voices).toHaveLength(count);
  });
});

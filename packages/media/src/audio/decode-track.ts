import { Failure, orFailure } from "@mediabus/core/failure";
import { DecoderLog, verbosely } from "../decoder-log.ts";
import { ffmpeg, type Source } from "../ffmpeg.ts";
import { maxSeconds, tooLong } from "../limits.ts";
import type { Piece } from "../pieces/pieces.ts";
import { seekTo } from "../probe.ts";
import type { Workspace } from "../workspace.ts";
import { talkAtOnce } from "./crosstalk.ts";
import { discard, type Sound } from "./sound.ts";
import { asTimedSamples, timedSamplesReader } from "./timed-samples.ts";
import { TrackWriter } from "./track-writer.ts";
import { bytesPerSecond, sampleRate } from "./wav.ts";

/** Only a recording that turns out longer than this is worth a second process, to look for sound past the limit. */
const lookAheadSeconds = 600;

export interface TrackOptions {
  /** ffmpeg's index of the stream. Without one, the file is taken to have one sound track, or `SeveralTracks` thrown. */
  index?: number;
  /** The timestamp that stands for 0:00, given the track's first. */
  originOf: (firstSeconds: number) => number;
  separateChannels: boolean;
}

export interface Track {
  mixed: Sound;
  /** Empty unless there are several, and they were asked for or their mix would lose words. */
  channels: Sound[];
  /** The timestamp of its first sound. */
  firstSeconds: number;
  /** The timestamp of its end, to set against the header's length. */
  endSeconds: number;
  /** The same by the last packet's own timestamp, so that packets which were lost on the way count too. */
  lastSeconds: number;
  hasGaps: boolean;
  cancels: boolean;
  log: DecoderLog;
  /** The end of the log as text. */
  complaints: string;
}

export class SeveralTracks extends Error {}

/** Decodes and measures one sound track. Only a call takes a second pass, so no other file pays for keeping channels. */
export async function decodeTrack(piece: Piece, options: TrackOptions, workspace: Workspace): Promise<Track> {
  const { channelLevels, ...track } = await decodeOnce(piece, options, workspace);
  if (!talkAtOnce(channelLevels)) return track;
  await discard([track.mixed]);
  return decodeOnce(piece, { ...options, separateChannels: true }, workspace);
}

/** Stops as soon as the track proves too long. */
async function decodeOnce(
  { source, overruns }: Piece,
  { index, originOf, separateChannels }: TrackOptions,
  workspace: Workspace,
): Promise<Track & { channelLevels: Float32Array[] }> {
  using writer = new TrackWriter(workspace, separateChannels);
  const log = new DecoderLog();
  const stop = new AbortController();
  const signal = AbortSignal.any(workspace.signal ? [workspace.signal, stop.signal] : [stop.signal]);
  const stoppable = { ...workspace, signal };
  let lookAhead: Promise<unknown> | undefined;
  let firstSeconds: number | undefined;
  let lastSeconds = 0;

  const onOutput = timedSamplesReader(({ seconds, channelCount, bytes }) => {
    firstSeconds ??= seconds;
    lastSeconds = seconds + bytes.length / channelCount / bytesPerSecond;
    writer.write({ seconds: seconds - originOf(firstSeconds), channelCount, bytes });
    if (writer.seconds > lookAheadSeconds) lookAhead ??= refuseIfTooLong(source, stoppable).catch((e) => stop.abort(e));
  });
  function onLog(line: string): void {
    log.take(line);
    if (index === undefined && log.soundTrackCount > 1) throw new SeveralTracks();
  }

  const inputOptions = [
    ...verbosely,
    "-copyts",

    ...(overruns ? ["-ignore_length", "1"] : []),
  ];
  // A recorder's third or fourth microphone is often labelled as the bass channel, which a mix would leave out.
  const filter = `aresample=lfe_mix_level=1,aformat=sample_fmts=s16:sample_rates=${sampleRate}`;
  const args = ["-map", `0:${index ?? "a:0"}`, "-af", filter, ...asTimedSamples];
  try {
    const { stderr } = await ffmpeg({ source, inputOptions, args, onOutput, onLog }, stoppable);
    const { seconds, hasGaps, cancels } = writer;
    const endSeconds = firstSeconds === undefined ? 0 : seconds + originOf(firstSeconds);
    return {
      ...writer.finish(),
      firstSeconds: firstSeconds ?? 0,
      endSeconds,
      lastSeconds,
      hasGaps,
      cancels,
      log,
      complaints: stderr,
    };
  } catch (error) {
    const isMute = error instanceof Failure && log.hasOtherStreams && log.soundTrackCount === 0;
    throw isMute ? new Failure("unsupported", "The file has no sound track.") : error;
  } finally {
    stop.abort();
    await lookAhead;
  }
}

/** Seeks past the limit and sees where that lands. Unlike the header's word, it holds where the length is wrong. */
async function refuseIfTooLong(source: Source, workspace: Workspace): Promise<void> {
  const seconds = await orFailure(seekTo(source, maxSeconds + 60, workspace));
  if (typeof seconds === "number" && seconds > maxSeconds) throw tooLong();
}

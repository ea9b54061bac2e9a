import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { orFailure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import { ffmpeg, unreadable } from "../ffmpeg.ts";
import { readRange } from "../file-source.ts";
import { maxSeconds, tooLong } from "../limits.ts";
import { seekTo } from "../probe.ts";
import { scratchPath, type Workspace } from "../workspace.ts";
import { isCutShort } from "./cut-short.ts";
import { findSpeech, levelsOf } from "./loudness.ts";
import { MonoWriter } from "./mono-writer.ts";
import { bytesPerSecond, sampleRate, samplesOf, wavHeader, wavHeaderBytes } from "./wav.ts";

const maxDataBytes = maxSeconds * bytesPerSecond;
/** Only a recording that turns out longer than this is worth a second process, to look for sound past the limit. */
const lookAheadBytes = 600 * bytesPerSecond;

interface Decoded {
  /** 16 kHz mono, 16 bits a sample, after a header of 44 bytes. */
  wav: LocalFile;
  /** The loudness of each frame. */
  levels: Float32Array;
  /** The source's, as ffmpeg names it. */
  codec?: string;
  /** Whether a vendor's own mix to mono would silence the source. */
  cancelsInMono: boolean;
  warnings: string[];
}

export interface Recording extends Decoded {
  source: LocalFile;
  /** Of the sound that is really there, whatever the header says. */
  durationSeconds: number;
  hasSpeech: boolean;
}

/** Decodes and measures a recording in one pass. Throws `unreadable`, or `tooLarge` for one that is too long. */
export async function decodeAudio(source: LocalFile, workspace: Workspace): Promise<Recording> {
  const decoded = (await isDecoded(source)) ? await measure(source) : await decode(source, workspace);
  const durationSeconds = (decoded.wav.bytes - wavHeaderBytes) / bytesPerSecond;
  return { ...decoded, source, durationSeconds, hasSpeech: findSpeech(decoded.levels) !== -1 };
}

async function isDecoded({ path, bytes }: LocalFile): Promise<boolean> {
  const dataBytes = bytes - wavHeaderBytes;
  if (dataBytes <= 0 || dataBytes > maxDataBytes) return false;
  return wavHeader(dataBytes).equals(await readRange(path, 0, wavHeaderBytes));
}

async function measure(wav: LocalFile): Promise<Decoded> {
  const levels: number[] = [];
  for await (const chunk of createReadStream(wav.path, { start: wavHeaderBytes, highWaterMark: 8 * bytesPerSecond })) {
    levels.push(...levelsOf(samplesOf(chunk)));
  }
  return { wav, levels: Float32Array.from(levels), codec: "pcm_s16le", cancelsInMono: false, warnings: [] };
}

async function decode(source: LocalFile, workspace: Workspace): Promise<Decoded> {
  const path = scratchPath(workspace, "wav");
  await using file = await open(path, "w");
  const writer = new MonoWriter(file.fd);
  const log = await pour(source, writer, workspace);
  writer.end();
  if (writer.dataBytes === 0) throw unreadable(log);

  const seconds = writer.dataBytes / bytesPerSecond;
  const warning = `The recording is cut short or damaged: only ${seconds.toFixed(1)} s of it could be read.`;
  return {
    wav: { path, contentType: "audio/wav", bytes: wavHeaderBytes + writer.dataBytes },
    levels: Float32Array.from(writer.levels),
    codec: /-> #0:0 \((\w+)/.exec(log)?.[1],
    cancelsInMono: writer.cancels,
    warnings: (await isCutShort(source, seconds, log)) ? [warning] : [],
  };
}

/** Runs the decoder into the writer and gives its log, unless the recording proves too long first. */
async function pour(source: LocalFile, writer: MonoWriter, workspace: Workspace): Promise<string> {
  const stop = new AbortController();
  const signal = AbortSignal.any(workspace.signal ? [workspace.signal, stop.signal] : [stop.signal]);
  const stoppable = { ...workspace, signal };
  let lookAhead: Promise<unknown> | undefined;

  function onOutput(chunk: Buffer): void {
    writer.write(chunk);
    if (writer.dataBytes > maxDataBytes) throw tooLong();
    if (writer.dataBytes > lookAheadBytes) lookAhead ??= refuseIfTooLong(source, stoppable).catch((e) => stop.abort(e));
  }

  const inputOptions = ["-v", "level+info", "-hide_banner", "-nostats"];
  const filter = `aformat=sample_fmts=s16:sample_rates=${sampleRate}:channel_layouts=mono|stereo`;
  const args = [
    "-map",
    "0:a:0",
    "-af",
    filter,
    "-map_metadata",
    "-1",
    "-bitexact",
    "-f",
    "wav",
    "-flush_packets",
    "0",
    "-",
  ];
  try {
    return (await ffmpeg({ source, inputOptions, args, onOutput }, stoppable)).stderr;
  } finally {
    stop.abort();
    await lookAhead;
  }
}

/** Seeks past the limit and sees where that lands. Unlike the header's word, it holds where the length is wrong. */
async function refuseIfTooLong(source: LocalFile, workspace: Workspace): Promise<void> {
  const seconds = await orFailure(seekTo(source, maxSeconds + 60, workspace));
  if (typeof seconds === "number" && seconds > maxSeconds) throw tooLong();
}

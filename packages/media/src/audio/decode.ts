import { createReadStream } from "node:fs";
import type { LocalFile } from "@mediabus/core/files";
import type { OpenOptions } from "@mediabus/core/job/reader";
import type { Loss } from "@mediabus/core/loss";
import { type Source, unreadable } from "../ffmpeg.ts";
import { readRange } from "../file-source.ts";
import { maxSeconds, tooLong } from "../limits.ts";
import { lossesOfPieces, mayBreakOff, type PlacedPiece } from "../losses.ts";
import { readPieces } from "../pieces/read-pieces.ts";
import type { Workspace } from "../workspace.ts";
import { decodePiece } from "./decode-piece.ts";
import { levelsOf } from "./loudness.ts";
import { type Layer, overlay } from "./overlay.ts";
import { type Decoded, discard, holdsSpeech, type Sound, sampleCountOf, secondsOf } from "./sound.ts";
import { bytesPerSecond, sampleRate, samplesOf, wavHeader, wavHeaderBytes } from "./wav.ts";

/** Each takes a process, and this many take about a minute. */
const maxPieces = 1000;

/** Its `wav` and `levels` are those of the first voice, until `mixVoices` has made them those of all. */
export interface Recording extends Sound {
  source: LocalFile;
  /** The tracks or channels that each hold speech of their own. Most recordings have one. */
  voices: Sound[];
  /** Of the sound that is really there, whatever the header says. */
  durationSeconds: number;
  hasSpeech: boolean;
  /** The source's, as ffmpeg names it. */
  codec?: string;
  /** Whether any decoder would get all of the sound from the source, at the right times. */
  isPlain: boolean;
  /** Whether a vendor's own mix to mono would silence the source. */
  cancelsInMono: boolean;
  /** Cover art or timed metadata. */
  hasOtherStreams: boolean;
  losses: Loss[];
  /** The times at which a faulty piece of it ends, and so may end inside a word. */
  breaks: number[];
}

/** Decodes and measures a recording. Throws `unreadable`, or `tooLarge` for one that is too long. */
export async function decodeAudio(
  source: LocalFile,
  workspace: Workspace,
  options: OpenOptions = {},
): Promise<Recording> {
  const { pieces, hasUnread } = (await isDecoded(source))
    ? { pieces: [await measure(source)], hasUnread: false }
    : await decodePieces(source, options, workspace);
  const [first] = pieces as [Decoded];
  const voices = pieces.length === 1 ? first.voices : await join(pieces, workspace);
  const durationSeconds = Math.max(...voices.map(secondsOf));
  if (durationSeconds === 0) throw unreadable(first.complaints ?? "");

  const onClock = placed(pieces);
  const losses = lossesOfPieces("recording", onClock, hasUnread);
  return {
    ...(voices[0] as Sound),
    source,
    voices,
    durationSeconds,
    hasSpeech: voices.some(holdsSpeech),
    codec: first.codec,
    isPlain: pieces.length === 1 && first.isPlain && losses.length === 0,
    cancelsInMono: pieces.some(({ cancelsInMono }) => cancelsInMono),
    hasOtherStreams: first.hasOtherStreams ?? false,
    losses,
    breaks: [...new Set([...onClock.filter(mayBreakOff).map(({ end }) => end), ...(options.breaks ?? [])])],
  };
}

/** For a reader that gets one file, where it cannot be given each voice apart. */
export async function mixVoices(recording: Recording, workspace: Workspace): Promise<Recording> {
  if (recording.voices.length === 1) return recording;
  const layers = recording.voices.map((sound) => ({ sound }));
  const mixed = await overlay(layers, workspace);
  return { ...recording, ...mixed, voices: [mixed] };
}

async function isDecoded({ path, bytes }: LocalFile): Promise<boolean> {
  const dataBytes = bytes - wavHeaderBytes;
  if (dataBytes <= 0 || dataBytes % 2 || dataBytes > maxSeconds * bytesPerSecond) return false;
  return wavHeader(dataBytes).equals(await readRange(path, 0, wavHeaderBytes));
}

async function measure(wav: LocalFile): Promise<Decoded> {
  const levels: number[] = [];
  for await (const chunk of createReadStream(wav.path, { start: wavHeaderBytes, highWaterMark: 8 * bytesPerSecond })) {
    levels.push(...levelsOf(samplesOf(chunk)));
  }
  return { voices: [{ wav, levels: Float32Array.from(levels) }], codec: "pcm_s16le", isPlain: true };
}

function decodePieces(
  source: LocalFile,
  { separateChannels = false }: OpenOptions,
  workspace: Workspace,
): Promise<{ pieces: Decoded[]; hasUnread: boolean }> {
  let sampleCount = 0;
  return readPieces(source, maxPieces, async (piece) => {
    const decoded = await decodePiece(piece, { separateChannels, elapsedSeconds: sampleCount / sampleRate }, workspace);
    sampleCount += lengthOf(decoded);
    if (sampleCount > maxSeconds * sampleRate) throw tooLong();
    return { ...decoded, hasUnreadPictures: piece.source.contentType !== source.contentType && isVideo(piece.source) };
  });
}

const isVideo = ({ contentType }: Source): boolean => contentType.startsWith("video/");

const lengthOf = ({ voices }: Decoded): number => Math.max(...voices.map(sampleCountOf));

/** Each piece's first voice follows the last piece's first, and so on. */
async function join(pieces: readonly Decoded[], workspace: Workspace): Promise<Sound[]> {
  const layersByVoice: Layer[][] = [];
  let startSample = 0;
  for (const piece of pieces) {
    for (const [voice, sound] of piece.voices.entries()) {
      layersByVoice[voice] = [...(layersByVoice[voice] ?? []), { sound, startSample }];
    }
    startSample += lengthOf(piece);
  }
  const voices: Sound[] = [];
  for (const layers of layersByVoice) {
    voices.push(await overlay(layers, workspace));
    await discard(layers.map(({ sound }) => sound));
  }
  return voices;
}

function placed(pieces: readonly Decoded[]): (Decoded & PlacedPiece)[] {
  let end = 0;
  return pieces.map((piece) => {
    const start = end;
    end += lengthOf(piece) / sampleRate;
    return { ...piece, start, end };
  });
}

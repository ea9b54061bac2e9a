import type { LocalFile } from "@mediabus/core/files";
import type { SoundFile } from "@mediabus/core/job/reader";
import { containersFor } from "../audio/copy.ts";
import { frameSamples } from "../audio/loudness.ts";
import { sampleRate } from "../audio/wav.ts";
import { concatenate, convert } from "../ffmpeg.ts";
import { mayBreakOff } from "../losses.ts";
import type { Stream } from "../probe.ts";
import type { Workspace } from "../workspace.ts";
import type { Clip } from "./clip.ts";
import type { Video } from "./inspect.ts";
import { isBroadcast, keepClock, mapsOf } from "./streams.ts";

/**
 * A video's sound tracks as a file of their own. Matroska holds any number, with their languages, offsets and gaps.
 * Joined videos give joined files, since their tracks may differ in all of that.
 */
export async function extractSound({ clips }: Video, workspace: Workspace): Promise<SoundFile | undefined> {
  const files: LocalFile[] = [];
  for (const clip of clips) if (clip.sounds.length > 0) files.push(await soundOf(clip, workspace));
  const faulty = clips.filter(({ faults, sounds }) => sounds.length > 0 && mayBreakOff(faults));
  const breaks = faulty.map(({ startSeconds, soundSeconds }) => startSeconds + soundSeconds);
  return files.length > 0 ? { ...(await concatenate(files)), ...(breaks.length > 0 && { breaks }) } : undefined;
}

function soundOf(clip: Clip, workspace: Workspace): Promise<LocalFile> {
  const { source, sounds, startSeconds } = clip;
  // Matroska cannot say that a start is trimmed off, nor that the format changes midway.
  const mayCopy = !clip.soundIsTrimmed && !isBroadcast(source);
  const args = [
    ...keepClock(clip),
    ...mapsOf(sounds),
    ...sounds.flatMap((sound, track) => [...encodingOf(sound, track, mayCopy), ...languageOf(sound, track)]),
    ...["-output_ts_offset", startSeconds.toFixed(3)],
  ];
  return convert({ source, args }, "audio/matroska", workspace);
}

/** Copied if it is compact and vendors know its codec, else FLAC, in frames short enough to keep a gap in its place. */
function encodingOf({ codec_name }: Stream, track: number, mayCopy: boolean): string[] {
  if (mayCopy && !codec_name.startsWith("pcm") && containersFor(codec_name).length > 0) return [`-c:${track}`, "copy"];
  return [
    `-c:${track}`,
    "flac",
    `-filter:${track}`,
    `aformat=s16:${sampleRate}`,
    `-frame_size:${track}`,
    `${2 * frameSamples}`,
  ];
}

function languageOf({ tags: { language = "" } }: Stream, track: number): string[] {
  return /^[a-z-]{2,12}$/i.test(language) ? [`-metadata:s:${track}`, `language=${language}`] : [];
}

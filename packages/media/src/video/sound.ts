import type { LocalFile } from "@mediabus/core/files";
import { containersFor } from "../audio/copy.ts";
import { frameSamples } from "../audio/loudness.ts";
import { sampleRate } from "../audio/wav.ts";
import { convert } from "../ffmpeg.ts";
import type { Stream } from "../probe.ts";
import type { Workspace } from "../workspace.ts";
import type { Video } from "./inspect.ts";
import { keepClock, mapsOf } from "./streams.ts";

/** A broadcast's sound may change its format midway. Matroska cannot say that, nor that a start is trimmed off. */
const broadcasts = ["video/mp2t", "video/mpeg"];

/** A video's sound tracks as a file of their own. Matroska holds any number, with their languages, offsets and gaps. */
export async function extractSound(video: Video, workspace: Workspace): Promise<LocalFile | undefined> {
  const { source, sounds, startSeconds } = video;
  if (sounds.length === 0) return undefined;
  const mayCopy = !video.soundIsTrimmed && !broadcasts.includes(source.contentType);
  const args = [
    ...keepClock(video),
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

import type { LocalFile } from "@mediabus/core/files";
import { containersFor, copySound } from "../audio/copy.ts";
import { sampleRate } from "../audio/wav.ts";
import { convert } from "../ffmpeg.ts";
import type { Workspace } from "../workspace.ts";
import type { Video } from "./inspect.ts";

const toFlac = ["-map", "0:a:0", "-af", `aformat=s16:${sampleRate}:mono|stereo`];

/** A video's sound as a file of its own: copied if it is compact and vendors know its codec, else as FLAC. */
export async function extractSound({ source, sound }: Video, workspace: Workspace): Promise<LocalFile | undefined> {
  if (!sound) return undefined;
  const [container] = sound.codec_name.startsWith("pcm") ? [] : containersFor(sound.codec_name);
  return convert({ source, args: container ? copySound : toFlac }, container ?? "audio/flac", workspace);
}

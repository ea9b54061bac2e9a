import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { toolVariable } from "@mediabus/core/tools";
import { classify } from "@mediabus/media/classify";
import { fileSource } from "@mediabus/media/file-source";

const cacheFolder = join(import.meta.dirname, "../../node_modules/.cache/mediabus-fixtures");

export const mediaTools = {
  ffmpegPath: process.env[toolVariable("ffmpegPath")] ?? "ffmpeg",
  ffprobePath: process.env[toolVariable("ffprobePath")] ?? "ffprobe",
};

/** ffmpeg's arguments for a source that it makes up. */
export const synthetic = (graph: string) => ["-f", "lavfi", "-i", graph];

/** Tones of 1.5 s, each followed by a pause of 0.5 s. They pass for speech with all but a real recogniser. */
export const voice = (seconds = 3) =>
  synthetic(`sine=220:r=16000:d=${seconds}:samples_per_frame=1600,volume='3*lt(mod(t+0.01,2),1.5)':eval=frame`);

/** Red in the top left corner, on blue, so that a turn or a flip shows. */
export const marked = (size = "320x240") =>
  synthetic(`color=blue:s=${size},format=rgb24,drawbox=w=iw/2:h=ih/2:c=red:t=fill`);

export const moving = (seconds = 2) => synthetic(`testsrc2=s=160x120:r=10:d=${seconds}`);

const silence = synthetic("anullsrc=r=16000:cl=mono:d=3");
const still = [...marked(), "-frames:v", "1"];
const film = [...moving(), ...voice(2)];

const recipes = {
  "voice.ogg": [...voice(), "-c:a", "libopus"],
  "voice.wav": voice(),
  "voice.mp3": voice(),
  "voice.m4a": voice(),
  "voice.aac": voice(),
  "voice.flac": voice(),
  "voice.aiff": voice(),
  "voice.wma": voice(),
  "voice.mka": voice(),
  "voice.mp4": voice(),
  "voice.3gp": [...voice(), "-c:a", "aac"],
  "voice.caf": [...voice(), "-c:a", "alac"],
  "voice.webm": [...voice(), "-live", "1"],
  "voice-fragmented.mp4": [...voice(), "-movflags", "frag_keyframe+empty_moov"],
  "long-voice.flac": voice(300),
  "silence.wav": silence,
  "silence.ogg": [...silence, "-c:a", "libopus", "-vbr", "off"],
  "photo.jpg": still,
  "photo.png": still,
  "photo.webp": still,
  "photo.gif": still,
  "photo.bmp": still,
  "photo.tiff": still,
  "photo.jxl": still,
  "photo.avif": [...still, "-cpu-used", "8", "-pix_fmt", "yuv420p"],
  "animation.gif": moving(),
  "animation.webp": moving(),
  "animation.apng": moving(),
  "video.mp4": film,
  "video.mov": film,
  "video.mkv": film,
  "video.avi": film,
  "video.wmv": film,
  "video.ts": film,
  "video.mpg": [...film, "-r", "25"],
  "video.flv": [...film, "-ar", "22050"],
  "video.webm": [...film, "-c:v", "libvpx", "-live", "1"],
  "mute-video.mp4": moving(),
  "sticker.webm": [...moving(), "-c:v", "libvpx-vp9", "-cpu-used", "8", "-pix_fmt", "yuva420p"],
};

export type FixtureName = keyof typeof recipes;

/** The path of a small generated file. It is shared between tests, so it is read-only. */
export const fixture = (name: FixtureName) => generate(name, recipes[name]);

/** Like `fixture`, from ffmpeg arguments of your own. The name's extension picks the format. */
export async function generate(name: string, args: string[]) {
  const folder = join(cacheFolder, createHash("sha256").update(JSON.stringify(args)).digest("hex").slice(0, 16));
  const path = join(folder, name);
  if (existsSync(path)) return path;

  await mkdir(folder, { recursive: true });
  const draft = join(folder, `${randomUUID()}-${name}`);
  await promisify(execFile)(mediaTools.ffmpegPath, ["-v", "error", "-nostdin", ...args, "-bitexact", draft]);
  await chmod(draft, 0o444);
  await rename(draft, path);
  return path;
}

export async function localFile(path: string) {
  const source = await fileSource(path);
  return { path, contentType: (await classify(source)).contentType, bytes: source.bytes };
}

/** A workspace that `await using` removes. `save` puts bytes in it as a classified file. */
export async function scratchWorkspace() {
  const directory = await mkdtemp(join(tmpdir(), "mediabus-test-"));
  return {
    tools: mediaTools,
    directory,
    async save(bytes: Uint8Array | string, name: string = randomUUID()) {
      await writeFile(join(directory, name), bytes);
      return localFile(join(directory, name));
    },
    [Symbol.asyncDispose]: () => rm(directory, { recursive: true, force: true }),
  };
}

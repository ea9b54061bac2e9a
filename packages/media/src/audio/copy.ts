/** For each codec that vendors decode, the types that it may stand in. The best comes first. */
const containers: Readonly<Record<string, readonly string[]>> = {
  opus: ["audio/ogg", "audio/webm"],
  vorbis: ["audio/ogg", "audio/webm"],
  aac: ["audio/mp4", "audio/aac"],
  mp3: ["audio/mpeg"],
  flac: ["audio/flac"],
  pcm_s16le: ["audio/wav"],
  pcm_s16be: ["audio/aiff"],
};

/** Empty for a codec that has to be converted, such as AMR or ALAC, even inside a container that vendors take. */
export function containersFor(codec = ""): readonly string[] {
  return containers[codec] ?? [];
}

export const copySound = ["-map", "0:a:0", "-c:a", "copy"];

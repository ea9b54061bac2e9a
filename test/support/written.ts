import { hash } from "node:crypto";
import { mkdir, symlink, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { generate, localFile, mediaTools, synthetic } from "./fixtures.ts";

const folder = join(import.meta.dirname, "../../node_modules/.cache/mediabus-fixtures/writing");
const { resolve } = createRequire(import.meta.url);
const fontFiles = [
  join(dirname(mediaTools.ffmpegPath), "../fonts/DejaVuSans.ttf"),
  resolve("@expo-google-fonts/nanum-gothic/400Regular/NanumGothic_400Regular.ttf"),
  resolve("@expo-google-fonts/noto-sans-devanagari/400Regular/NotoSansDevanagari_400Regular.ttf"),
];

export interface Writing {
  text: string;
  x?: number;
  y?: number;
  /** When it shows in a video, in seconds below 60. */
  from?: number;
  to?: number;
  /** As BBGGRR. */
  colour?: string;
}

/** A picture of text, or a video if `seconds` is given. `before` and `after` are ffmpeg filters. */
export async function written(
  writings: Writing[],
  { size = "640x320", paper = "white", ink = "000000", height = 32, before = "null", after = "null", seconds = 0 } = {},
) {
  const [width, fullHeight] = size.split("x");
  const events = writings.map(({ text, x = 30, y = 30, from = 0, to = 59, colour = ink }) => {
    const font = /\p{sc=Hangul}/u.test(text)
      ? "NanumGothic"
      : /\p{sc=Devanagari}/u.test(text)
        ? "Noto Sans Devanagari"
        : "DejaVu Sans";
    const style = `{\\an7\\bord0\\shad0\\pos(${x},${y})\\fn${font}\\fs${font.startsWith("Noto") ? 1.8 * height : height}\\c&H${colour}&}`;
    return `Dialogue: 0:00:${from.toFixed(2)},0:00:${to.toFixed(2)},${style}${text.replaceAll("\n", "\\N")}`;
  });
  const head = ["[Script Info]", "ScriptType: v4.00+", `PlayResX: ${width}`, `PlayResY: ${fullHeight}`, "[Events]"];
  const script = [...head, "Format: Start, End, Text", ...events].join("\n");
  const path = join(folder, `${hash("sha256", script)}.ass`);
  await mkdir(join(folder, "fonts"), { recursive: true });
  for (const file of fontFiles) await symlink(file, join(folder, "fonts", basename(file))).catch(() => {});
  await writeFile(path, script);

  const graph = `color=${paper}:s=${size}:r=10,${before},ass=${path}:fontsdir=${folder}/fonts:shaping=complex,${after}`;
  const length = seconds ? ["-t", `${seconds}`, "-pix_fmt", "yuv420p"] : ["-frames:v", "1"];
  return localFile(await generate(seconds ? "written.mp4" : "written.png", [...synthetic(graph), ...length]));
}

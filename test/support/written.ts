import { hash } from "node:crypto";
import { mkdir, symlink, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { generate, localFile, mediaTools, synthetic } from "./fixtures.ts";

const folder = join(import.meta.dirname, "../../node_modules/.cache/mediabus-fixtures/writing");
const { resolve } = createRequire(import.meta.url);
/** libass sizes type by its line, so a font with tall lines needs a `scale` to look as large. */
export interface Font {
  name: string;
  path: string;
  scale?: number;
}

const noto = (script: string): Font => ({
  name: `Noto Sans ${script}`,
  path: resolve(`@expo-google-fonts/noto-sans-${script.toLowerCase()}/400Regular/NotoSans${script}_400Regular.ttf`),
  scale: 1.6,
});
const usualFont = { name: "DejaVu Sans", path: join(dirname(mediaTools.ffmpegPath), "../fonts/DejaVuSans.ttf") };
const fontsByScript: Record<string, Font> = {
  Hangul: {
    name: "NanumGothic",
    path: resolve("@expo-google-fonts/nanum-gothic/400Regular/NanumGothic_400Regular.ttf"),
  },
  ...Object.fromEntries(["Devanagari", "Thai", "Tamil", "Bengali"].map((script) => [script, noto(script)])),
};
const fontFor = (text: string): Font =>
  Object.entries(fontsByScript).find(([script]) => new RegExp(`\\p{sc=${script}}`, "u").test(text))?.[1] ?? usualFont;

export interface Writing {
  text: string;
  x?: number;
  y?: number;
  /** When it shows in a video, in seconds below 60. */
  from?: number;
  to?: number;
  /** As BBGGRR. */
  colour?: string;
  font?: Font;
  /** Of its type, where that differs from the rest. */
  height?: number;
}

/** A picture of text, or a video if `seconds` is given. `before` and `after` are ffmpeg filters. */
export async function written(
  writings: Writing[],
  { size = "640x320", paper = "white", ink = "000000", height = 32, before = "null", after = "null", seconds = 0 } = {},
) {
  const [width, fullHeight] = size.split("x");
  await mkdir(join(folder, "fonts"), { recursive: true });
  const events = await Array.fromAsync(
    writings,
    async ({ text, x = 30, y = 30, from = 0, to = 59, colour = ink, font = fontFor(text), ...own }) => {
      await symlink(font.path, join(folder, "fonts", basename(font.path))).catch(() => {});
      const style = `{\\an7\\bord0\\shad0\\pos(${x},${y})\\fn${font.name}\\fs${(font.scale ?? 1) * (own.height ?? height)}\\c&H${colour}&}`;
      return `Dialogue: 0:00:${from.toFixed(2)},0:00:${to.toFixed(2)},${style}${text.replaceAll("\n", "\\N")}`;
    },
  );
  const head = ["[Script Info]", "ScriptType: v4.00+", `PlayResX: ${width}`, `PlayResY: ${fullHeight}`, "[Events]"];
  const script = [...head, "Format: Start, End, Text", ...events].join("\n");
  const path = join(folder, `${hash("sha256", script)}.ass`);
  await writeFile(path, script);

  const graph = `color=${paper}:s=${size}:r=10,${before},ass=${path}:fontsdir=${folder}/fonts:shaping=complex,${after}`;
  const length = seconds ? ["-t", `${seconds}`, "-pix_fmt", "yuv420p"] : ["-frames:v", "1"];
  return localFile(await generate(seconds ? "written.mp4" : "written.png", [...synthetic(graph), ...length]));
}

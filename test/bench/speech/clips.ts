import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ensureTools } from "@mediabus/runtime/tools";
import { run } from "@mediabus/toolchain/run";
import { hasShared, sharedPath } from "../../support/shared.ts";

export interface Clip {
  path: string;
  language: string;
  seconds: number;
  reference: string;
}

if (!hasShared) {
  console.log("Skipped: this needs the real recordings in ../shared, which this machine does not have.");
  process.exit(0);
}

export const tools = await ensureTools({ needs: ["ffmpeg", "speech", "whisper-cli"], progress: console.error });

const scratch = mkdtempSync(join(tmpdir(), "mediabus-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const clips: Clip[] = readFileSync(sharedPath("media/speech/transcripts.tsv"), "utf8")
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => line.split("\t"))
  .map(([file, language, seconds, , reference]) => {
    return { path: sharedPath("media/speech", file), language, seconds: Number(seconds), reference };
  });

export const shortClips = clips.filter(({ seconds }) => seconds <= 30);
export const isParakeets = ({ language }: { language: string }) => !["zh", "ja"].includes(language);
export const longestClip = clips.reduce((longest, clip) => (clip.seconds > longest.seconds ? clip : longest));

export const secondsOf = (some: Clip[]) => some.reduce((sum, { seconds }) => sum + seconds, 0);

/** Runs ffmpeg, and gives the path of the file that it wrote. */
export async function convert(args: string[], name: string) {
  await run(tools.ffmpegPath, ["-v", "error", "-y", ...args, join(scratch, name)]);
  return join(scratch, name);
}

// The error rates of `base` beside stock whisper-cli's on copies of the short clips that sound like a poor call.
import { basename } from "node:path";
import { type Clip, convert, shortClips } from "./speech/clips.ts";
import { mediabus, stockCli } from "./speech/contenders.ts";
import { measureAll, printErrorRates } from "./speech/measure.ts";

const telephoneBand = ["-af", "highpass=300,lowpass=3400", "-ac", "1", "-ar", "8000"];
const lowBitRate = ["-c:a", "libopus", "-b:a", "8k", "-application", "voip"];

const calls: Clip[] = [];
for (const clip of shortClips) {
  const path = await convert(["-i", clip.path, ...telephoneBand, ...lowBitRate], `${basename(clip.path)}.ogg`);
  calls.push({ ...clip, path });
}

const [ours, stock] = await measureAll([await mediabus("base"), stockCli], calls);
printErrorRates({ mediabus: ours, "whisper-cli": stock });

import { DecoderLog, verbosely } from "../decoder-log.ts";
import { ffmpeg } from "../ffmpeg.ts";
import { maxSeconds, tooLong } from "../limits.ts";
import { byLine } from "../run-program.ts";
import type { Workspace } from "../workspace.ts";
import { mapsOf, type Streams } from "./streams.ts";

/** No usual codec has longer packets, and a shorter pause misleads nobody. */
const leastGapSeconds = 0.3;
/** A last packet of sound may run over a length that is just the limit. */
const graceSeconds = 1;

/** Its times count from the file's first packet. */
export interface Scan {
  /** When each frame is shown, in order. */
  frameTimes: Float64Array;
  keyFrameTimes: number[];
  /** Whether frames come before the first key frame. They cannot be decoded, and are not among the others. */
  startsBetweenKeys: boolean;
  pictureSeconds: number;
  soundSeconds: number;
  /** Whether sound starts late or pauses. */
  soundHasGaps: boolean;
  /** Whether there is sound before the start, which a player leaves out, as in a clip that was trimmed. */
  soundIsTrimmed: boolean;
  /** When a packet was last marked as corrupt, or sound last came back after a pause. Infinite if never. */
  lastHoleSeconds: number;
  log: DecoderLog;
  complaints: string;
}

/** Walks the packets, since a browser's recording states no length and a truncated file states too much. */
export async function scan(
  { source, picture, sounds }: Streams,
  startSeconds: number,
  workspace: Workspace,
): Promise<Scan> {
  const ticks: number[] = [];
  const frameTimes: number[] = [];
  const found = {
    keyFrameTimes: [] as number[],
    startsBetweenKeys: false,
    pictureSeconds: 0,
    soundSeconds: 0,
    soundHasGaps: false,
    soundIsTrimmed: false,
    lastHoleSeconds: Number.POSITIVE_INFINITY,
  };
  const lastStarts: number[] = [];

  function takeLine(line: string): void {
    const [, numerator, denominator] = /^#tb \d+: (\d+)\/(\d+)/.exec(line) ?? [];
    if (numerator) ticks.push(Number(numerator) / Number(denominator));
    if (line.startsWith("#")) return;

    const [stream = 0, decodeAt = 0, showAt = 0, length = 0] = line.split(",", 4).map(Number);
    // A packet with no time of its own has the least number there is.
    const start = (showAt < Number.MIN_SAFE_INTEGER ? decodeAt : showAt) * (ticks[stream] ?? 0);
    const end = start + length * (ticks[stream] ?? 0);
    if (startSeconds + end > maxSeconds + graceSeconds) throw tooLong();

    if (/F=0x\w*[2367ABEF]\b/.test(line) || start - (lastStarts[stream] ?? start) > leastGapSeconds) {
      found.lastHoleSeconds = start;
    }

    if (picture && stream === 0) {
      if (!/F=0x\w*[02468ACE]\b/.test(line)) found.keyFrameTimes.push(start);
      if (found.keyFrameTimes.length > 0) frameTimes.push(start);
      else found.startsBetweenKeys = true;
      found.pictureSeconds = Math.max(found.pictureSeconds, end);
    } else {
      found.soundHasGaps ||= start - (lastStarts[stream] ?? -startSeconds) > leastGapSeconds;
      found.soundIsTrimmed ||= start < -leastGapSeconds;
      lastStarts[stream] = start;
      found.soundSeconds = Math.max(found.soundSeconds, end);
    }
  }

  const log = new DecoderLog();
  const args = [
    ...mapsOf([picture, ...sounds]),
    "-c",
    "copy",
    "-copyinkf:v",
    "-f",
    "framecrc",
    "-flush_packets",
    "0",
    "-",
  ];
  const command = { source, inputOptions: verbosely, args, onOutput: byLine(takeLine), onLog: log.take };
  const { stderr } = await ffmpeg(command, workspace);
  return { ...found, frameTimes: Float64Array.from(frameTimes).sort(), log, complaints: stderr };
}

import { readSamples, type Sound } from "@mediabus/media/audio/sound";
import { sampleRate } from "@mediabus/media/audio/wav";
import type { Span } from "@mediabus/media/losses";
import * as z from "zod";
import { Resident } from "../native/resident.ts";
import { kernelEnvironment } from "../native/threads.ts";
import type { PacedWorkspace } from "../pacing.ts";

/** Of length 1. It is personal data, and exists only in the memory of the job that made it. */
export type Print = Float32Array;

const minSeconds = 0.25;
/** Few enough that another job soon has its turn. */
const windowsAtOnce = 32;

const Answer = z.array(z.array(z.number()));
const resident = new Resident("The voice printer");

/** One for each window, of at most 10 s. */
export async function printsOf(sound: Sound, windows: readonly Span[], workspace: PacedWorkspace): Promise<Print[]> {
  const { voicePrinterPath = "", speakerModelPath = "" } = workspace.tools;
  const command = { program: voicePrinterPath, args: [speakerModelPath], env: kernelEnvironment() };
  const prints: Print[] = [];
  for (let first = 0; first < windows.length; first += windowsAtOnce) {
    const sounds = await Promise.all(windows.slice(first, first + windowsAtOnce).map((span) => samplesIn(sound, span)));
    const request = sounds.flatMap((bytes) => [new Uint8Array(Uint32Array.of(bytes.length).buffer), bytes]);
    const answer = Answer.parse(JSON.parse(await resident.ask(command, [Buffer.concat(request)], workspace)));
    prints.push(...answer.map(normalised));
  }
  return prints;
}

async function samplesIn(sound: Sound, { start, end }: Span): Promise<Uint8Array> {
  const [first, count] = [start * sampleRate, Math.max(end - start, minSeconds) * sampleRate];
  return new Uint8Array((await readSamples(sound, Math.round(first), Math.round(count))).buffer);
}

function normalised(values: number[]): Print {
  const length = Math.hypot(...values) || 1;
  return Float32Array.from(values, (value) => value / length);
}

import type { Capability } from "@mediabus/core/capability";
import type { Entry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import type { LocalFile, MessageFacts, OpenMedia, Reading } from "@mediabus/core/understanding/media-engine";
import { splitAudio } from "@mediabus/media/audio/split";
import { sampleFrames } from "@mediabus/media/video/frames";
import { extractSound } from "@mediabus/media/video/sound";
import { readWithCli } from "./cli/read-with-cli.ts";
import { readWithProvider } from "./read-with-provider.ts";
import { tidy } from "./reading.ts";
import { createScratch } from "./scratch.ts";
import { subjectOf } from "./subject.ts";
import type { Resources, Turn } from "./turn.ts";
import { transcribeWithWhisper, warmWhisper } from "./whisper/transcribe.ts";

/** For each piece of work on a file that belongs to no entry: inspecting, splitting, taking frames or sound. */
const decodingSeconds = 300;

type Work<Value> = (workspace: Turn["workspace"]) => Promise<Value>;

export async function openMedia(file: LocalFile, capability: Capability, resources: Resources): Promise<OpenMedia> {
  const scratch = await createScratch(resources.env);
  const subject = subjectOf(file, capability);

  async function within<Value>(seconds: number, advice: string, work: Work<Value>): Promise<Value> {
    const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
    try {
      return await work({ tools: resources.tools, directory: scratch.path, signal });
    } catch (error) {
      // A vendor's own reason says more, as when the time ran out in the wait that it asked for.
      const isOwnReason = error instanceof Failure && error.reason !== "timeout";
      throw signal.aborted && !isOwnReason ? new Failure("timeout", `No result within ${seconds} s. ${advice}`) : error;
    }
  }

  /** No next entry stands behind this work, so a killed ffmpeg gets one more try. */
  const decoding = <Value>(work: Work<Value>): Promise<Value> =>
    within(decodingSeconds, "The file is too slow to decode: send a smaller one.", (workspace) =>
      work(workspace).catch((error) => {
        if (error instanceof Failure && error.reason === "crashed") return work(workspace);
        throw error;
      }),
    );

  return {
    inspect: () => decoding(subject.inspect),
    read: (entry, facts) =>
      within(entry.timeoutSeconds, "Raise timeoutSeconds if this recurs.", (workspace) =>
        readWith(entry, facts, { ...resources, subject, workspace }),
      ).then(tidy),
    split: (seconds) => decoding(async (workspace) => splitAudio(await subject.speech(workspace), seconds, workspace)),
    sampleFrames: () => decoding(async (workspace) => sampleFrames(await subject.video(workspace), workspace)),
    extractSound: () => decoding(async (workspace) => extractSound(await subject.video(workspace), workspace)),
    [Symbol.asyncDispose]: scratch[Symbol.asyncDispose],
  };
}

async function readWith(entry: Entry, facts: MessageFacts, turn: Turn): Promise<Reading> {
  if (entry.type === "provider") return readWithProvider(entry, turn);
  if (entry.type === "cli") return readWithCli(entry, facts, turn);
  const { tools, subject, workspace } = turn;
  warmWhisper(tools);
  const { wav } = await subject.speech(workspace);
  return transcribeWithWhisper(wav.path, { ...entry, tools, signal: workspace.signal });
}

import { Failure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import type { Inspection, OpenOptions } from "@mediabus/core/job/reader";
import type { Kind } from "@mediabus/core/kind";
import type { Loss } from "@mediabus/core/loss";
import { decodeAudio, mixVoices, type Recording } from "./audio/decode.ts";
import { prepareAudio } from "./audio/prepare.ts";
import { isMostlyGap } from "./audio/sound.ts";
import { namedByContent } from "./formats.ts";
import { isCutShort } from "./image/cut-short.ts";
import { inspectImage, prepareImage } from "./image/prepare.ts";
import { inspectVideo, type Video } from "./video/inspect.ts";
import { prepareVideo } from "./video/prepare.ts";
import type { Accepted, PreparedFile, Workspace } from "./workspace.ts";

export interface Prepared extends PreparedFile {
  /** How to read a picture that is made of several. It belongs in the prompt. */
  layout?: string;
  /** False for a recording that is still in its own encoding. */
  converted?: boolean;
}

/** The file that a chain reads. It is decoded once, for all of the chain's entries. */
export interface MediaFile {
  file: LocalFile;
  inspect(workspace: Workspace): Promise<Inspection>;
  prepare(formats: Accepted & { convert?: boolean }, workspace: Workspace): Promise<Prepared>;
  /** Throws `noSpeech` for silence, in which every engine would hear invented words. */
  speech(workspace: Workspace): Promise<Recording>;
  /** Like `speech`, with several voices kept apart and not mixed. */
  voices(workspace: Workspace): Promise<Recording>;
  video(workspace: Workspace): Promise<Video>;
}

export function mediaFileOf(file: LocalFile, kind: Kind, options: OpenOptions = {}): MediaFile {
  const picture = untilSuccess((workspace) => inspectImage(file, workspace));
  const video = untilSuccess((workspace) => inspectVideo(file, workspace));
  const recording = untilSuccess((workspace) => decodeAudio(file, workspace, options));
  const voices = async (workspace: Workspace): Promise<Recording> => {
    const decoded = await recording(workspace);
    if (!decoded.hasSpeech) throw new Failure("noSpeech", "The recording is silent. Check the microphone.");
    return decoded;
  };
  const speech = untilSuccess(async (workspace) => mixVoices(await voices(workspace), workspace));
  const inspectionOf = ({ durationSeconds, losses }: Inspection): Inspection => ({ durationSeconds, losses });

  const byKind: Record<Kind, Pick<MediaFile, "inspect" | "prepare">> = {
    image: {
      inspect: async (workspace) => {
        const { source, losses } = await picture(workspace);
        const cut: Loss = { code: "damaged", message: "The picture is cut short: part of it is missing." };
        return { losses: (await isCutShort(source)) ? [cut, ...losses] : losses };
      },
      prepare: async (formats, workspace) => prepareImage(await picture(workspace), formats, workspace),
    },
    audio: {
      inspect: async (workspace) => {
        const decoded = await voices(workspace);
        return {
          ...inspectionOf(decoded),
          ...(decoded.voices.length > 1 && { voiceCount: decoded.voices.length }),
          ...(isMostlyGap(decoded) && { isMostlyGap: true }),
        };
      },
      prepare: async (formats, workspace) => prepareAudio(await speech(workspace), formats, workspace),
    },
    document: {
      // Only its parser can tell what it lacks.
      inspect: async () => ({ losses: [] }),
      prepare: async () => namedByContent(file),
    },
    video: {
      inspect: (workspace) => video(workspace).then(inspectionOf),
      prepare: async (formats, workspace) => prepareVideo(await video(workspace), formats, workspace),
    },
  };
  return { ...byKind[kind], file, speech, voices, video };
}

/** Remembers a result but not a failure: one entry's timeout, or a killed ffmpeg, says nothing about the file. */
function untilSuccess<Value>(work: (workspace: Workspace) => Promise<Value>): typeof work {
  let value: Value | undefined;
  return async (workspace) => (value ??= await work(workspace));
}

/** How an engine keeps time with whoever runs it. */
export interface Pace {
  /** Aborts shortly before the workspace's signal: time to answer with what has been read, and a loss for the rest. */
  wrapUp: AbortSignal;
  /** Says that some more of the file has been read. */
  progress(): void;
  /** Stops the clock while a model is fetched or loaded, or another job has its turn. */
  uncounted<Value>(work: Promise<Value>): Promise<Value>;
}

/** What an entry reads with. The workspace's signal is the entry's deadline. */
export interface ReadContext {
  source: MediaFile;
  workspace: Required<Workspace>;
}

export interface EngineContext extends ReadContext {
  pace: Pace;
  /** Work for two owners never shares a process that parses their files. */
  owner?: string;
  /** For a document that is locked. */
  password?: string;
}

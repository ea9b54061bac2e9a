import * as z from "zod";
import { Usage } from "../attempt.ts";
import type { Capability } from "../capability.ts";
import type { ChainEnvironment, Entry } from "../chain/entry.ts";

/** A file on the disk of the running process. Its `contentType` comes from its bytes; its name means nothing. */
export interface LocalFile {
  path: string;
  contentType: string;
  bytes: number;
}

export const Segment = z.object({ start: z.number(), end: z.number(), text: z.string() });
export type Segment = z.infer<typeof Segment>;

/** What an entry made of a file. The text is never blank. */
export const Reading = z.object({
  text: z.string(),
  /** ISO 639-1, where the engine reports it. */
  language: z.string().optional(),
  /** The engine was unsure, so the language must not be imposed on the rest of a recording. */
  isLanguageGuess: z.boolean().optional(),
  segments: z.array(Segment).optional(),
  usage: Usage.optional(),
});
export type Reading = z.infer<typeof Reading>;

export interface Inspection {
  durationSeconds?: number;
  /** Faults that still leave something to read, such as a recording that is cut short. */
  warnings: string[];
}

/** A stretch of a recording, as a file of its own. */
export interface AudioPart extends LocalFile {
  startSeconds: number;
  endSeconds: number;
}

/** What a CLI's templates may name beyond the file and the entry. */
export interface MessageFacts {
  attachmentIndex: number;
  uri: string;
  caption?: string;
  sessionKey?: string;
  channel?: string;
  chatType?: string;
}

/** One file and its scratch folder, which disposal removes. Each method throws a `Failure` for an expected fault. */
export interface OpenMedia extends AsyncDisposable {
  /** Refuses what no entry could read: `unreadable`, `tooLarge`, or `noSpeech` for silent audio. */
  inspect(): Promise<Inspection>;
  /** Runs one entry, within its `timeoutSeconds`. `maxBytes` and `maxChars` are the caller's to apply. */
  read(entry: Entry, facts: MessageFacts): Promise<Reading>;
  /** Cuts audio at pauses into parts no longer than given, the first of them short. Silent parts are left out. */
  split(maxPartSeconds: number): Promise<AudioPart[]>;
  /** A video's telling frames as one picture, with a sentence that tells a model how to read it. */
  sampleFrames(): Promise<LocalFile & { layout: string }>;
  /** A video's sound, if it has any. */
  extractSound(): Promise<LocalFile | undefined>;
}

/** Everything that touches a file's content: ffmpeg, vendors, CLIs and whisper.cpp. */
export interface MediaEngine {
  environment(): Promise<ChainEnvironment>;
  open(file: LocalFile, capability: Capability): Promise<OpenMedia>;
}

/** Random access to a file, wherever it is kept. `end` is exclusive. */
export interface ByteSource {
  bytes: number;
  read(start: number, end: number): Promise<Uint8Array>;
}

/** What a file's content says it is. It has no capability if it is no picture, sound or video. */
export interface Classification {
  contentType: string;
  capability?: Capability;
}

import type { ChainEnvironment, Entry } from "../chain/entry.ts";
import type { LocalFile } from "../files.ts";
import type { Kind } from "../kind.ts";
import type { Reading } from "../reading.ts";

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

/** Everything that touches a file's content: ffmpeg, vendors, CLIs and engines. */
export interface MediaReader {
  environment(): Promise<ChainEnvironment>;
  open(file: LocalFile, kind: Kind): Promise<OpenMedia>;
}

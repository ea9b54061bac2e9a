import type { ChainEnvironment, EngineEntry, Entry } from "../chain/entry.ts";
import type { LocalFile } from "../files.ts";
import type { FrameSheet } from "../frame-sheet.ts";
import type { Kind } from "../kind.ts";
import type { Loss } from "../loss.ts";
import type { PageRange, Reading } from "../reading.ts";
import type { SpokenWord, ToldSpeakers } from "../result/told-speakers.ts";
import type { Verdict } from "../verdict.ts";

export interface Inspection {
  durationSeconds?: number;
  /** What is missing from a file that still has something to read. Any of these makes the result partial. */
  losses?: Loss[];
  /** Set where tracks or channels each hold speech of their own. Such a recording is read only in parts. */
  voiceCount?: number;
  /** Set for a recording that is mostly a gap. It too is read only in parts, which leave the gap out. */
  isMostlyGap?: boolean;
}

/** Sound that was taken out of a file. */
export interface SoundFile extends LocalFile {
  /** Where the original breaks off, and so may end inside a word. In seconds, on this file's own clock. */
  breaks?: number[];
}

/** A stretch of a recording, as a file of its own. Its times are on the clock that a player shows. */
export interface AudioPart extends SoundFile {
  startSeconds: number;
  endSeconds: number;
  /** Which of several voices it holds, from 0. */
  voice?: number;
}

/** What came of looking inside a file: losses if not all was found, or why nothing was. */
interface Opening {
  losses?: Loss[];
  verdict?: Verdict;
}

/** A file inside another, unpacked unless it has a verdict. */
export interface InnerFile {
  /** With its folders, and after the names of the files that it lies in. It is text, and no path. */
  filename: string;
  file?: LocalFile & { kind?: Kind };
  verdict?: Verdict;
  inside?: Opening;
}

/** The files of an archive, a mail or a PDF. Each is followed by those that it holds itself. */
export interface Contents extends Opening {
  files: InnerFile[];
}

/** A sample of someone's voice. */
export type KnownVoice = LocalFile & { name: string };

export interface SpeakersQuestion {
  /** In order of time, on each track or channel. */
  words: SpokenWord[];
  known: KnownVoice[];
  /** How many people speak, if the sender knows. */
  count?: number;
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
  /**
   * Runs one entry, within its `timeoutSeconds`. `maxBytes` and `maxChars` are the caller's to apply, and so
   * is telling other workers of a wait that a vendor asks for.
   */
  read(entry: Entry, facts: MessageFacts, onPause?: (ms: number) => Promise<void>): Promise<Reading>;
  /** Cuts audio at pauses into parts no longer than given, the first of them short. Silent parts are left out. */
  split(maxPartSeconds: number): Promise<AudioPart[]>;
  /** The ranges in which an entry would read a document's pages. With fewer than two, it reads it whole. */
  planParts(entry: Entry): Promise<PageRange[]>;
  unpack(entry: EngineEntry): Promise<Contents>;
  tellSpeakers(question: SpeakersQuestion): Promise<ToldSpeakers>;
  /** A video's telling frames as one picture. */
  sampleFrames(): Promise<LocalFile & { sheet: FrameSheet; losses?: Loss[] }>;
  /** A video's sound, if it has any. */
  extractSound(): Promise<SoundFile | undefined>;
}

export interface OpenOptions extends Pick<SoundFile, "breaks"> {
  /** Whether channels that differ are voices too, as tracks always are. Otherwise they are so only if they speak at once. */
  separateChannels?: boolean;
  /** How long it is to the message's deadline, after which all work on the file fails as `deadline`. */
  deadlineInMs?: number;
  /** How long this worker has, where that is limited. */
  workerEndsInMs?: number;
  /** Whose file it is: a tenant, as a hash. */
  owner?: string;
  /** Stops the work, which then throws its reason. A vendor's call goes on, since it is paid for all the same. */
  signal?: AbortSignal;
  /** For a document that is locked. */
  password?: string;
}

/** Everything that touches a file's content: ffmpeg, vendors, CLIs and engines. */
export interface MediaReader {
  environment(): Promise<ChainEnvironment>;
  open(file: LocalFile, kind: Kind, options?: OpenOptions): Promise<OpenMedia>;
}

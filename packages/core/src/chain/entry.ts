import type { Catalog, EngineSettings } from "../catalog.ts";
import type { Reason } from "../failure.ts";
import type { FrameSheet } from "../frame-sheet.ts";
import type { Kind } from "../kind.ts";
import type { PageRange } from "../reading.ts";
import type { Price } from "../usage/price.ts";
import type { Verdict } from "../verdict.ts";

interface EntrySettings {
  /** How events name this entry: `openai/gpt-transcribe`, `picture`. */
  label: string;
  kind: Kind;
  /** Why the entry is in the chain, in words for `--dry-run`. */
  origin: string;
  /** Complete for image and video. For audio it is set only if the user configured one. */
  prompt?: string;
  language?: string;
  /** Those to expect, where the language is to be detected. */
  languages?: string[];
  /** Whether segments are to have `words`, and `speaker`. */
  words?: boolean;
  speakers?: boolean;
  /** The text is to be in English, whatever is spoken. */
  translates?: boolean;
  maxChars?: number;
  /** The default bounds a description alone. A limit that the user set bounds speech and print too. */
  isMaxCharsDefault: boolean;
  maxBytes: number;
  /** A longer recording is split before this entry reads it. */
  maxSeconds?: number;
  timeoutSeconds: number;
  price?: Price;
  /** It may cost money, so under a budget it needs a price. */
  isPaid: boolean;
  /** Set where the entry is known in advance not to work, as when its key is missing. */
  unusable?: { reason: Reason; message: string };
}

export interface ProviderEntry extends EntrySettings {
  type: "provider";
  provider: string;
  model: string;
  /** Unset only for a provider outside our catalog, whose address pi-ai knows. */
  baseUrl?: string;
  headers: Record<string, string>;
  options: Record<string, string | number | boolean>;
  /** The variable that holds the key. Unset for a server that needs none. */
  keyName?: string;
}

export interface CliEntry extends EntrySettings {
  type: "cli";
  command: string;
  /** With their `{{Templates}}` still in place. */
  args: string[];
}

export interface EngineEntry extends EntrySettings {
  type: "engine";
  id: string;
  settings: EngineSettings;
  followsLanguageChanges?: boolean;
  /** Nobody set `timeoutSeconds`, so it is how long the engine may go without progress. */
  isTimeoutForStalls?: boolean;
  /** Set where it is to read only a part of a document. */
  pages?: PageRange;
  /** Set where its picture is made of a video's frames. */
  sheet?: FrameSheet;
}

/** One link of a chain, with every setting resolved. It holds no key, but `headers` may be secret. */
export type Entry = ProviderEntry | CliEntry | EngineEntry;

/** What the machine that runs a chain has to offer. */
export interface ChainEnvironment {
  catalog: Catalog;
  /** The key variables that are set. */
  keyNames: ReadonlySet<string>;
  /** The user's own programs that auto-detection found, in the order that they are tried. */
  clis: readonly { command: string; args: string[]; kinds: readonly Kind[] }[];
}

/** Why an entry is passed over without a look at the file. */
export function entryRefusal(entry: Entry, originalBytes: number): Verdict | undefined {
  if (originalBytes <= entry.maxBytes) return entry.unusable;
  return { reason: "maxBytes", message: `The file has ${originalBytes} bytes, and maxBytes is ${entry.maxBytes}.` };
}

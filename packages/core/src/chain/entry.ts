import type { Capability } from "../capability.ts";
import type { Reason } from "../failure.ts";

interface EntrySettings {
  /** How events name this entry: `openai/gpt-transcribe`, `whisper-cli`. */
  label: string;
  capability: Capability;
  /** Why the entry is in the chain, in words for `--dry-run`. */
  origin: string;
  /** Complete for image and video. For audio it is set only if the user configured one. */
  prompt?: string;
  language?: string;
  maxChars?: number;
  maxBytes: number;
  /** A longer recording is split before this entry reads it. */
  maxSeconds?: number;
  timeoutSeconds: number;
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

/** The bundled whisper.cpp. */
interface WhisperEntry extends EntrySettings {
  type: "whisper";
}

/** One link of a chain, with every setting resolved. It holds no key, but `headers` may be secret. */
export type Entry = ProviderEntry | CliEntry | WhisperEntry;

/** What the machine that runs a chain has to offer. */
export interface ChainEnvironment {
  /** The key variables that are set. */
  keyNames: ReadonlySet<string>;
  /** The user's own programs that auto-detection found, in the order that they are tried. */
  clis: readonly { command: string; args: string[]; capabilities: readonly Capability[] }[];
}

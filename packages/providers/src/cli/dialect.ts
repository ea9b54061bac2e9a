import type { CliEntry } from "@mediabus/core/chain/entry";
import type { Reading } from "@mediabus/core/reading";
import type { Tools } from "@mediabus/core/tools";

/** What we know of a program's habits. A command that we do not know has none of these. */
export interface Dialect {
  /** Its own variables, beyond those named after it. */
  variables?: RegExp;
  /** Variables that it gets unless the user has set them. */
  defaults?: Record<string, string>;
  /** The keys that are its own. */
  keyNames?: readonly string[];
  /** It writes to its working folder, or reads nothing outside it. */
  runsBesideMedia?: boolean;
  /** It is a general model, so a recording needs an instruction. */
  needsInstruction?: boolean;
  /** For an entry that has no `args`. */
  defaultArgs?: readonly string[];
  /** Adds what the entry asks for and its `args` leave out. */
  complete?(args: string[], entry: CliEntry, machine: { env: NodeJS.ProcessEnv; tools: Tools }): string[];
  /**
   * Where these arguments make it write its answer, the most telling file first. If there are any, standard output is
   * only progress. `stem` is the media's name without its extension.
   */
  answerFiles?(args: string[], stem: string, env: NodeJS.ProcessEnv): string[];
  /** Reads an answer file in JSON. */
  readJson?(json: unknown): Reading | undefined;
  readOutput?(stdout: string): Reading;
}

import type { Progress } from "./progress.js";

/** A program or a model. */
export interface Tool {
  /** Where it is, or will be. */
  path: string;
  /** Set for those that `doctor` lists. */
  name?: string;
  version?: string;
  /** Where the worker image has it, under /usr/local. */
  imagePath?: string;
  /** Installs just this, or throws. Unset for what comes with the package, or with another tool. */
  ensure?(progress: Progress): Promise<unknown>;
  /** A model is the same on every processor. */
  isModel?: true;
}

/** Tools that are installed together. */
export interface Toolset {
  /** By the names that their users know them by, such as `ffmpegPath`. */
  tools: Record<`${string}Path`, Tool>;
  /** Installs whatever is missing. */
  install(progress: Progress): Promise<unknown>;
  /** Where `install` leaves something for its first need, or goes on without it: this does neither. */
  installAll?(progress: Progress): Promise<unknown>;
  /** What can be asked for by itself, by its name. */
  parts?: Record<string, Toolset["install"]>;
}

/** Waits for all, which keeps what did succeed and leaves no compiler running behind an error message. */
export async function sideBySide(installs: Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(installs);
  await Promise.all(installs);
}

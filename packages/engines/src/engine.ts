import type { Engine, EngineSettings } from "@mediabus/core/catalog";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import type { Contents } from "@mediabus/core/job/reader";
import type { PageRange, Reading } from "@mediabus/core/reading";
import type { EngineContext } from "@mediabus/media/media-file";
import type { Toolset } from "@mediabus/toolchain/toolset";

export interface PartsPlan {
  /** The pages that are best read side by side. */
  ranges: PageRange[];
  /** In place of `read` for the same entry, where planning has done some of its work. */
  readWhole?(context: EngineContext): Promise<Reading>;
}

/**
 * What an engine's `index.ts` gives: its facts, and the ways to its code. Every function loads the facts, so that file
 * imports the code only on demand.
 */
export interface ListedEngine extends Engine {
  /** Throws a `Failure` for an expected fault. Its programs and models are among the workspace's tools. */
  read(entry: EngineEntry, context: EngineContext): Promise<Reading>;
  /** For a document, which may be too long for one job. */
  planParts?(entry: EngineEntry, context: EngineContext): Promise<PartsPlan>;
  /** For a document, which may hold other files. They are left in the workspace. */
  unpack?(entry: EngineEntry, context: EngineContext): Promise<Contents>;
  /** What set-up installs for it, `doctor` shows and the worker image carries. A setting left out has its default. */
  toolset(settings: EngineSettings): Promise<Toolset>;
}

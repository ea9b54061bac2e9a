import type { MusicFacts, Vendor } from "@mediabus/core/catalog";
import type { MusicAdapter } from "@mediabus/core/music/ports";
import type { Adapters } from "./adapter.ts";
import type { Connection } from "./music-adapter.ts";

/**
 * What a vendor's `index.ts` gives: its facts, and the ways to its code. Every function loads the facts, so that file
 * imports the code only on demand.
 */
export interface ListedVendor extends Vendor {
  loadAdapters?(): Promise<Adapters>;
  music?: MusicFacts & { connect(connection: Connection): Promise<MusicAdapter> };
}

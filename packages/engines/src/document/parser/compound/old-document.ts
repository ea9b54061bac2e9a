import type { Extracted } from "../format.ts";
import type { Output } from "../output.ts";

/** A document in one of Office's old formats, with any encryption undone. */
export interface OldDocument {
  write(output: Output): void | Promise<void>;
  extract(name: string): Extracted | Promise<Extracted>;
}

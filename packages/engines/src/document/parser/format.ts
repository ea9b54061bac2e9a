import type { Pixels } from "@mediabus/media/image/pixels";
import type { Input } from "./input.ts";
import type { Output } from "./output.ts";

/** A picture's file, or a part of a page that has been drawn. */
export type Extracted = Buffer | Pixels;

export interface Format {
  parse(input: Input, output: Output): void | Promise<void>;
  /** Takes a name that `parse` has given. */
  extract?(input: Input, name: string): Extracted | Promise<Extracted>;
}

import type { Failure } from "@mediabus/core/failure";
import type { Input } from "../../document/parser/input.ts";
import type { Output } from "../../document/parser/output.ts";

/** A file as its container lists it. */
export interface PackedFile {
  name: string;
  /** Known before it is unpacked. */
  bytes: number;
  /** Throws a `Failure` if this one file cannot be had. */
  read(): Iterable<Uint8Array>;
}

/** Lists a container's files. */
export type Lister = (input: Input, output: Pick<Output, "lose">) => Promise<PackedFile[]>;

export function fileOf(name: string, content: Uint8Array): PackedFile {
  return { name, bytes: content.length, read: () => [content] };
}

export function refusedFile(name: string, failure: Failure): PackedFile {
  return {
    name,
    bytes: 0,
    read() {
      throw failure;
    },
  };
}

import { Failure } from "@mediabus/core/failure";
import type { Entry } from "yauzl";
import { damaged } from "../../document/parser/faults.ts";
import type { Input } from "../../document/parser/input.ts";
import { bytesOf, entriesOf, refusalOf } from "../../document/parser/package/zip-entry.ts";
import { type Lister, type PackedFile, refusedFile } from "./packed-file.ts";
import { namesOf } from "./zip-names.ts";
import { salvagedEntries } from "./zip-salvage.ts";

/** Folders, and what macOS and Windows add to them unasked. */
const clutter = /\/$|(?:^|\/)(?:__MACOSX\/|\._[^/]*$|(?:\.DS_Store|Thumbs\.db|desktop\.ini|Icon\r)$)/i;
const [stored, deflated] = [0, 8];
const linkMode = 0xa;

export const filesOfZip: Lister = async (input, output) => {
  // Undecoded names are not judged as paths, which they never become.
  const entries = await entriesOf(input, { decodeStrings: false, validateEntrySizes: false }).catch((error) => {
    const salvaged = error.reason === "unreadable" ? salvagedEntries(input) : [];
    if (salvaged.length === 0) throw error;
    output.lose("damaged", "The archive is damaged or cut short, so some of its files may be missing.");
    return salvaged;
  });
  const names = await namesOf(entries, output);
  return entries.flatMap((entry, index) => {
    const name = names[index] ?? "";
    return clutter.test(name) ? [] : packedFileOf(name, entry, input);
  });
};

function packedFileOf(name: string, entry: Entry, input: Input): PackedFile {
  const refusal = refusalOf(entry) ?? unsupported(entry);
  if (refusal) return refusedFile(name, refusal);
  const onDamage = (): never => {
    throw damaged();
  };
  return { name, bytes: entry.uncompressedSize, read: () => bytesOf(input, entry, onDamage) };
}

function unsupported({ compressionMethod, externalFileAttributes }: Entry): Failure | undefined {
  if (externalFileAttributes >>> 28 === linkMode) return new Failure("unsupported", "It is only a link to a file.");
  if (compressionMethod === stored || compressionMethod === deflated) return undefined;
  return new Failure("unsupported", "It is compressed in a way that is not read. Make the zip again with Deflate.");
}

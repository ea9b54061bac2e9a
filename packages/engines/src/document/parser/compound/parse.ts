import { Failure } from "@mediabus/core/failure";
import { pastEndAsDamage } from "../faults.ts";
import type { Format } from "../format.ts";
import { Input } from "../input.ts";
import type { OldDocument } from "./old-document.ts";
import { required, type Streams, streamsOf } from "./streams.ts";

export const compound: Format = {
  parse: (input, output) => withDocument(input, (document) => document.write(output)),
  extract: (input, name) => withDocument(input, (document) => document.extract(name)),
};

async function withDocument<Value>(
  input: Input,
  work: (document: OldDocument) => Value | Promise<Value>,
): Promise<Value> {
  try {
    return await work(await open(streamsOf(input), input.password));
  } catch (error) {
    throw pastEndAsDamage(error);
  }
}

/** The start of a compound file only hints at whose it is. Its streams tell. */
async function open(streams: Streams, password: string | undefined): Promise<OldDocument> {
  const workbook = streams.get("workbook") ?? streams.get("book");
  if (streams.has("encryptedpackage")) return openPackage(streams, password);
  if (streams.has("worddocument")) return (await import("../doc/parse.ts")).openDoc(streams, password);
  if (workbook) return (await import("../xls/parse.ts")).openXls(workbook, password);
  if (streams.has("powerpoint document")) return (await import("../ppt/parse.ts")).openPpt(streams, password);
  throw new Failure("unsupported", "The file is not Word's, Excel's or PowerPoint's. Print it to PDF.");
}

async function openPackage(streams: Streams, password: string | undefined): Promise<OldDocument> {
  const [{ office }, { unlockPackage }] = await Promise.all([
    import("../office.ts"),
    import("../encryption/package.ts"),
  ]);
  const zip = Input.of(
    unlockPackage(required(streams.get("encryptioninfo")), required(streams.get("encryptedpackage")), password),
  );
  return { write: (output) => office.parse(zip, output), extract: (name) => office.extract(zip, name) };
}

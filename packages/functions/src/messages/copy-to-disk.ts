import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Failure } from "@mediabus/core/failure";
import type { Location } from "@mediabus/core/files";
import type { LocalCopy } from "@mediabus/core/job/services";
import { createScratch } from "@mediabus/runtime/scratch";
import { getObject, parseS3Uri } from "../aws/s3-objects.ts";

export async function copyToDisk({ uri, versionId }: Location): Promise<LocalCopy> {
  await using untilCopied = new AsyncDisposableStack();
  const path = join(untilCopied.use(await createScratch(process.env)).path, "attachment");
  const object = await getObject({ ...parseS3Uri(uri), VersionId: versionId });
  if (!object) throw new Failure("notFound", "This version of the file was deleted before it could be read.");
  const hash = createHash("sha256");
  object.Body.on("data", (chunk: Buffer) => hash.update(chunk));
  await pipeline(object.Body, createWriteStream(path));
  const scratch = untilCopied.move();
  return { path, sha256: hash.digest("hex"), [Symbol.asyncDispose]: () => scratch.disposeAsync() };
}

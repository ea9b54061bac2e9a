import { readFile } from "node:fs/promises";
import type { Machine } from "@mediabus/core/http/machine";
import type { WorkerServices } from "@mediabus/core/job/services";
import { mediaFileOf } from "@mediabus/media/media-file";
import pLimit from "p-limit";
import { createScratch } from "../scratch.ts";
import type { ToolSource } from "./readers.ts";

const formats = {
  image: { types: ["image/jpeg"], maxBytes: 20_000_000 },
  // Over four hours of speech.
  audio: { types: ["audio/mpeg"], maxBytes: 100_000_000 },
};
const maxMs = 120_000;

/** One is made at a time, so that looking at old messages cannot crowd out new ones. */
export function previewer(
  { copyToDisk }: Pick<WorkerServices, "copyToDisk">,
  tools: ToolSource,
  env: NodeJS.ProcessEnv,
): Machine["preview"] {
  const inTurn = pLimit(1);
  return ({ location, kind, contentType, bytes }, gone) =>
    inTurn(async () => {
      gone.throwIfAborted();
      await tools.install(kind);
      await using copy = await copyToDisk(location);
      await using scratch = await createScratch(env);
      const workspace = {
        tools: tools.paths,
        directory: scratch.path,
        signal: AbortSignal.any([gone, AbortSignal.timeout(maxMs)]),
      };
      const made = await mediaFileOf({ path: copy.path, contentType, bytes }, kind).prepare(formats[kind], workspace);
      return new Blob([await readFile(made.path)], { type: made.contentType });
    });
}

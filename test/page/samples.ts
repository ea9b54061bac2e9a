import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { englishNote, repository } from "../support/cli.ts";
import { generate } from "../support/fixtures.ts";

export const bundled = (name: string) => join(repository, "packages/cli/sample", name);

/** A file as a browser's picker takes it, under a name of the test's choice. */
export const named = async (name: string, content: string | Buffer) => ({
  name,
  mimeType: "",
  buffer: typeof content === "string" ? await readFile(content) : content,
});

/** A call with a channel for each side. At its end the first side talks too fast for the engine to be sure. */
export function call() {
  const graph = [
    "[0]aresample=16000,apad=whole_dur=12.5[note]",
    "[1]aresample=16000,atempo=3[hurried]",
    "[note][hurried]concat=v=0:a=1,apad=whole_dur=14[left]",
    "[2]aresample=16000,adelay=8200,apad=whole_dur=14[right]",
    "[left][right]join",
  ];
  const inputs = [bundled("voice-note.ogg"), englishNote, englishNote].flatMap((path) => ["-i", path]);
  return generate("call.flac", [...inputs, "-filter_complex", graph.join(";")]);
}

import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import { decodeText } from "./decode.ts";

/** Plain text, Markdown and JSON are what a model reads best as they are. Parsing JSON would round its long numbers. */
export async function parsePlain(input: Input, output: Output): Promise<void> {
  output.verbatim(await decodeText(input.read(), output));
}

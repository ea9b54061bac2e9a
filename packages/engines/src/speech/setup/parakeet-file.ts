import type { Tensor } from "@mediabus/toolchain/safetensors";
import { groupLength, packMatrix } from "./parakeet-matrix.ts";

const formatName = "mediabus parakeet 1";
const headerBytes = 128;
/** Everything starts on a cache line. */
const alignment = 64;

/** Turns NVIDIA's tokenizer.json and tensors, as they come, into the file that native/parakeet/weights.h maps. */
export async function* convertParakeet(tokenizer: string, tensors: AsyncIterable<Tensor>): AsyncGenerator<Uint8Array> {
  yield* record(formatName, new Uint8Array());
  yield* record("vocabulary", encodeVocabulary(JSON.parse(tokenizer).model.vocab));
  for await (const tensor of tensors) yield* record(tensor.name, encodeTensor(tensor));
}

function record(name: string, data: Uint8Array): Uint8Array[] {
  const header = Buffer.alloc(headerBytes);
  header.write(name, 0, headerBytes - 4);
  header.writeUInt32LE(data.length, headerBytes - 4);
  return [header, data, new Uint8Array(-data.length & (alignment - 1))];
}

/** Linear layers, and the convolutions that only mix channels, go into 8 bits. The rest is small and stays as it is. */
function encodeTensor({ name, shape, values }: Tensor): Uint8Array {
  const [outputs = 1, inputs = 1] = shape;
  const isMatrix = /weight/.test(name) && !/embedding/.test(name) && inputs % groupLength === 0;
  return isMatrix ? packMatrix(values, outputs) : new Uint8Array(values.buffer);
}

/** Special tokens, such as `<unk>`, are never to be written. */
function encodeVocabulary(ids: Record<string, number>): Buffer {
  const texts = Object.entries(ids)
    .sort(([, a], [, b]) => a - b)
    .map(([token]) => (/^<.+>$/.test(token) ? "" : token.replaceAll("▁", " ")));
  return Buffer.from(texts.join("\0"));
}

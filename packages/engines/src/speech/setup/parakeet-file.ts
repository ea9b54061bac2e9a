import type { Tensor } from "@mediabus/toolchain/safetensors";
import { groupLength, packMatrix } from "../../native/pack-matrix.ts";
import { record } from "../../native/weights-file.ts";

const formatName = "mediabus parakeet 1";

/** Turns NVIDIA's tokenizer.json and tensors, as they come, into the file that native/weights.h maps. */
export async function* convertParakeet(tokenizer: string, tensors: AsyncIterable<Tensor>): AsyncGenerator<Uint8Array> {
  yield* record(formatName, new Uint8Array());
  yield* record("vocabulary", encodeVocabulary(JSON.parse(tokenizer).model.vocab));
  for await (const tensor of withShiftsFolded(tensors)) yield* record(tensor.name, encodeTensor(tensor));
}

/**
 * Most of what a feed-forward block takes in is its norm's constant shift, which would use up most of 8 bits. So the
 * shift goes through the block's first layer here, exactly, and becomes that layer's bias.
 */
async function* withShiftsFolded(tensors: AsyncIterable<Tensor>): AsyncGenerator<Tensor> {
  const waiting = new Map<string, Tensor>();
  for await (const tensor of tensors) {
    const [, layer, block] = /^(.+?)(?:norm_)?(feed_forward\d)\.(?:bias|linear1\.weight)$/.exec(tensor.name) ?? [];
    if (!block) {
      yield tensor;
      continue;
    }
    waiting.set(tensor.name, tensor);
    const matrix = waiting.get(`${layer}${block}.linear1.weight`);
    const shifts = waiting.get(`${layer}norm_${block}.bias`);
    if (!matrix || !shifts) continue;
    for (const { name } of [matrix, shifts]) waiting.delete(name);
    const biases = multiply(matrix.values, shifts.values);
    yield matrix;
    yield { name: `${layer}${block}.linear1.bias`, shape: [biases.length], values: biases };
    yield { ...shifts, values: new Float32Array(shifts.values.length) };
  }
}

function multiply(matrix: Float32Array, vector: Float32Array): Float32Array {
  const result = new Float32Array(matrix.length / vector.length);
  for (let row = 0, at = 0; row < result.length; row++) {
    let total = 0;
    for (let i = 0; i < vector.length; i++) total += (matrix[at++] as number) * (vector[i] as number);
    result[row] = total;
  }
  return result;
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

import type { Tensor } from "@mediabus/toolchain/safetensors";
import { packMatrix } from "../../native/pack-matrix.ts";
import { record } from "../../native/weights-file.ts";

const formatName = "mediabus smolvlm 1";
/** native/writer.cpp says why a token is padded. */
const [tokenSize, paddedSize] = [960, 1024];
/** The projection's rows are too long for one product. */
const projectionParts = 4;

interface Tokenizer {
  model: { vocab: Record<string, number> };
  added_tokens: { id: number; content: string }[];
}

/** Turns the makers' tokenizer.json and tensors, as they come, into the file that the captioner maps. */
export async function* convertSmolVlm(tokenizer: string, tensors: AsyncIterable<Tensor>): AsyncGenerator<Uint8Array> {
  yield* record(formatName, new Uint8Array());
  yield* record("vocabulary", encodeVocabulary(JSON.parse(tokenizer)));
  for await (const tensor of tensors) yield* encodeTensor(tensor);
}

function encodeTensor({ name, shape: [outputs = 1, ...rest], values }: Tensor): Uint8Array[] {
  const inputs = values.length / outputs;
  if (name.includes("embed_tokens")) return record(name, upperHalves(values));
  if (rest.length === 0 || name.includes("position_embedding")) return record(name, new Uint8Array(values.buffer));
  if (name.includes("modality_projection")) {
    const length = inputs / projectionParts;
    return Array.from({ length: projectionParts }, (_, part) =>
      record(`projection.${part}`, packMatrix(columnsOf(values, outputs, part * length, length), outputs)),
    ).flat();
  }
  return record(name, packMatrix(inputs === tokenSize ? columnsOf(values, outputs, 0, paddedSize) : values, outputs));
}

/** Past the matrix's last column they are zero. */
function columnsOf(values: Float32Array, rows: number, first: number, count: number): Float32Array {
  const length = values.length / rows;
  const columns = new Float32Array(rows * count);
  for (let row = 0; row < rows; row++) {
    columns.set(values.subarray(row * length + first, row * length + Math.min(first + count, length)), row * count);
  }
  return columns;
}

/** BF16, which is all that the makers' values have. */
function upperHalves(values: Float32Array): Uint8Array {
  const bits = new Uint32Array(values.buffer);
  const halves = new Uint16Array(bits.length);
  for (let i = 0; i < bits.length; i++) halves[i] = (bits[i] ?? 0) >>> 16;
  return new Uint8Array(halves.buffer);
}

/** Each token's bytes, and a zero. The tokenizer spells the bytes that do not print as the letters from U+0100 on. */
function encodeVocabulary({ model, added_tokens }: Tokenizer): Buffer {
  const unprintable = [...Array(256).keys()].filter(
    (byte) => byte <= 32 || (byte >= 127 && byte <= 160) || byte === 173,
  );
  const byteOf = (letter: string): number => unprintable[letter.charCodeAt(0) - 256] ?? letter.charCodeAt(0);
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  for (const { id, content } of added_tokens) tokens[id] = content;
  return Buffer.from(tokens.flatMap((token) => [...[...token].map(byteOf).filter(Boolean), 0]));
}

import type { Tensor } from "@mediabus/toolchain/safetensors";

const formats = {
  f32: { type: 0, encode: (values: Float32Array): Float32Array => values },
  f16: { type: 1, encode: (values: Float32Array): Float16Array => new Float16Array(values) },
  q8: { type: 8, encode: quantize },
};
const blockLength = 32;

/** From Hugging Face's names to those of OpenAI's own checkpoints, which whisper.cpp reads. Applied in order. */
const renamings = [
  ["model.", ""],
  [".layers.", ".blocks."],
  ["encoder.layer_norm", "encoder.ln_post"],
  ["decoder.layer_norm", "decoder.ln"],
  ["final_layer_norm", "mlp_ln"],
  ["_layer_norm", "_ln"],
  ["self_attn", "attn"],
  ["encoder_attn", "cross_attn"],
  ["q_proj", "query"],
  ["k_proj", "key"],
  ["v_proj", "value"],
  ["out_proj", "out"],
  ["fc1", "mlp.0"],
  ["fc2", "mlp.2"],
  ["embed_positions.weight", "positional_embedding"],
  ["embed_tokens", "token_embedding"],
] as const;

/** One tensor as whisper.cpp's loader wants it: matrices in 8 bits, convolutions in 16 and the rest in 32. */
export function encodeTensor(tensor: Tensor): Buffer {
  const name = renamings.reduce((text, [from, to]) => text.replace(from, to), tensor.name);
  const isMatrix = tensor.shape.length === 2 && !name.endsWith("positional_embedding");
  const { type, encode } = isMatrix ? formats.q8 : tensor.shape.length === 3 ? formats.f16 : formats.f32;
  const shape = /conv\d\.bias/.test(name) ? [...tensor.shape, 1] : tensor.shape;
  return Buffer.concat([
    int32s(shape.length, name.length, type, ...shape.toReversed()),
    Buffer.from(name),
    new Uint8Array(encode(tensor.values).buffer),
  ]);
}

export function int32s(...values: number[]): Uint8Array {
  return new Uint8Array(Int32Array.from(values).buffer);
}

/** ggml's Q8_0: each 32 values become a 16-bit scale and 32 signed bytes. */
export function quantize(values: Float32Array): Int8Array {
  const bytes = new Int8Array((values.length / blockLength) * (2 + blockLength));
  const view = new DataView(bytes.buffer);
  for (let start = 0, at = 0; start < values.length; start += blockLength) {
    let largest = 0;
    for (let i = start; i < start + blockLength; i++) largest = Math.max(largest, Math.abs(values[i] ?? 0));
    view.setFloat16(at, largest / 127, true);
    at += 2;
    const inverse = largest === 0 ? 0 : 127 / largest;
    for (let i = start; i < start + blockLength; i++) bytes[at++] = Math.floor((values[i] ?? 0) * inverse + 0.5);
  }
  return bytes;
}

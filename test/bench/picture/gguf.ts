// SmolVLM as llama.cpp's two files, in Q8_0, made from the same weights as ours.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { smolVlm } from "@mediabus/engines/picture/setup/caption-toolset";
import { quantize } from "@mediabus/engines/speech/setup/ggml-tensor";
import { readModelFile, streamModelFile } from "@mediabus/toolchain/hub";
import { readTensors, type Tensor } from "@mediabus/toolchain/safetensors";

const types = { u32: 4, i32: 5, f32: 6, bool: 7, string: 8, array: 9 };
const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const f32 = (value: number) => Buffer.from(Float32Array.of(value).buffer);
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const padded = (bytes: Uint8Array) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 31)]);
const float = (value: number) => Buffer.concat([u32(types.f32), f32(value)]);
const list = (type: number, items: Buffer[]) =>
  Buffer.concat([u32(types.array), u32(type), u64(items.length), ...items]);

type Settings = Record<string, string | number | boolean | Buffer>;

function typed(value: Settings[string]) {
  if (typeof value === "string") return [u32(types.string), text(value)];
  if (typeof value === "boolean") return [u32(types.bool), Buffer.of(Number(value))];
  return typeof value === "number" ? [u32(types.u32), u32(value)] : [value];
}

function gguf(settings: Settings, tensors: { name: string; shape: number[]; type: number; data: Buffer }[]) {
  const head = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(Object.keys(settings).length)];
  const pairs = Object.entries(settings).flatMap(([key, value]) => [text(key), ...typed(value)]);
  let offset = 0;
  const index = tensors.flatMap(({ name, shape, type, data }) => {
    offset += data.length;
    return [text(name), u32(shape.length), ...shape.toReversed().map(u64), u32(type), u64(offset - data.length)];
  });
  return [padded(Buffer.concat([...head, ...pairs, ...index])), ...tensors.map(({ data }) => data)];
}

const renamings =
  `model.text_model.layers=blk model.text_model.embed_tokens=token_embd model.text_model.norm=output_norm
  lm_head=output input_layernorm=attn_norm post_attention_layernorm=ffn_norm self_attn.o_proj=attn_output
  self_attn.=attn_ mlp.fc1=ffn_up mlp.fc2=ffn_down mlp.=ffn_ model.connector.modality_projection.proj=mm.model.fc _proj=
  model.vision_model=v encoder.layers=blk embeddings.= _embedding=_embd layer_norm=ln post_layernorm=post_ln`
    .split(/\s+/)
    .map((pair) => pair.split("=") as [string, string]);

function encode({ name: original, shape, values }: Tensor) {
  const name = renamings.reduce((all, [from, to]) => all.replace(from, to), original);
  const rows = /^blk.*attn_[qk]\./.test(name) ? interleaved(values, shape[1] ?? 0) : values;
  const isMatrix = shape.length === 2 && !name.includes("position");
  return {
    name,
    shape,
    type: isMatrix ? 8 : 0,
    data: padded(new Uint8Array((isMatrix ? quantize(rows) : rows).buffer)),
  };
}

/** llama.cpp turns neighbouring values of a head together, where the original pairs its two halves. */
function interleaved(values: Float32Array, length: number) {
  const result = new Float32Array(values.length);
  for (let row = 0; row < values.length / length; row++) {
    const from = row - (row % 64) + (row % 2) * 32 + ((row % 64) >> 1);
    result.set(values.subarray(from * length, (from + 1) * length), row * length);
  }
  return result;
}

export async function writeGgufs(folder: string) {
  const { model, added_tokens } = JSON.parse(
    (await readModelFile(smolVlm, "tokenizer.json", console.error)).toString(),
  );
  const tokens: [string, number][] = [];
  for (const [token, id] of Object.entries<number>(model.vocab)) tokens[id] = [token, 1];
  for (const { id, content } of added_tokens) tokens[id] = [content, 3];
  const tensors = await Array.fromAsync(
    readTensors(streamModelFile(smolVlm, "model.safetensors", console.error)),
    encode,
  );
  const isVision = ({ name }: { name: string }) => /^(v|mm)\./.test(name);

  const language = {
    "general.architecture": "llama",
    "llama.block_count": 32,
    "llama.context_length": 8192,
    "llama.embedding_length": 960,
    "llama.feed_forward_length": 2560,
    "llama.attention.head_count": 15,
    "llama.attention.head_count_kv": 5,
    "llama.attention.layer_norm_rms_epsilon": float(1e-5),
    "llama.rope.freq_base": float(100_000),
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "smollm",
    "tokenizer.ggml.tokens": list(
      types.string,
      tokens.map(([token]) => text(token)),
    ),
    "tokenizer.ggml.token_type": list(
      types.i32,
      tokens.map(([, type]) => u32(type)),
    ),
    "tokenizer.ggml.merges": list(
      types.string,
      model.merges.map((pair: string | string[]) => text([pair].flat().join(" "))),
    ),
    "tokenizer.ggml.bos_token_id": 1,
    "tokenizer.ggml.eos_token_id": 49279,
  };
  const halves = list(types.f32, [0.5, 0.5, 0.5].map(f32));
  const vision = {
    "general.architecture": "clip",
    "clip.has_vision_encoder": true,
    "clip.projector_type": "idefics3",
    "clip.use_gelu": true,
    "clip.vision.image_size": 512,
    // The makers' 2048 would give it up to 17 slices to look at. This is the fewest that it can have.
    "clip.vision.preproc_image_size": 512,
    "clip.vision.patch_size": 16,
    "clip.vision.embedding_length": 768,
    "clip.vision.feed_forward_length": 3072,
    "clip.vision.projection_dim": 960,
    "clip.vision.block_count": 12,
    "clip.vision.attention.head_count": 12,
    "clip.vision.attention.layer_norm_epsilon": float(1e-6),
    "clip.vision.image_mean": halves,
    "clip.vision.image_std": halves,
    "clip.vision.projector.scale_factor": 4,
  };
  await writeFile(
    join(folder, "language.gguf"),
    gguf(
      language,
      tensors.filter((tensor) => !isVision(tensor)),
    ),
  );
  await writeFile(join(folder, "vision.gguf"), gguf(vision, tensors.filter(isVision)));
}

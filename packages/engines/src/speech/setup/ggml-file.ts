import { createReadStream } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readTensors } from "@mediabus/toolchain/safetensors";
import { encodeTensor, int32s } from "./ggml-tensor.ts";

const magic = 0x67676d6c;
/** "Mostly Q8_0", plus a thousand times the version of the quantized formats. */
const fileType = 7 + 2_000;
/** The keys of config.json, in the order of the file's header. */
const dimensions = [
  "vocab_size",
  "max_source_positions",
  "d_model",
  "encoder_attention_heads",
  "encoder_layers",
  "max_target_positions",
  "d_model",
  "decoder_attention_heads",
  "decoder_layers",
  "num_mel_bins",
] as const;

/** Turns a folder of OpenAI's files, as published on Hugging Face, into the one file that whisper.cpp loads. */
export async function convertModel(folder: string, path: string): Promise<void> {
  await writeFile(path, pieces(folder));
}

async function* pieces(folder: string): AsyncGenerator<Uint8Array> {
  const readJson = async <Value>(name: string): Promise<Value> =>
    JSON.parse(await readFile(join(folder, name), "utf8"));

  const config = await readJson<Record<(typeof dimensions)[number], number>>("config.json");
  yield int32s(magic, ...dimensions.map((key) => config[key]), fileType);

  const { mel_filters: filters } = await readJson<{ mel_filters: number[][] }>("preprocessor_config.json");
  const weights = Float32Array.from(filters.flat());
  yield int32s(filters.length, weights.length / filters.length);
  yield new Uint8Array(weights.buffer);

  yield encodeVocabulary(await readJson("vocab.json"));
  for await (const tensor of readTensors(createReadStream(join(folder, "model.safetensors"))))
    yield encodeTensor(tensor);
}

/** GPT-2 writes a printable byte as itself, and each of the others as the next character from U+0100 on. */
const isPrintable = (byte: number): boolean => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
const unprintableBytes = Array.from({ length: 256 }, (_, byte) => byte).filter((byte) => !isPrintable(byte));

export function tokenBytes(token: string): Uint8Array {
  return Uint8Array.from(token, (character) => {
    const code = character.charCodeAt(0);
    return unprintableBytes[code - 256] ?? code;
  });
}

/** The loader adds the special tokens itself. */
function encodeVocabulary(ids: Record<string, number>): Buffer {
  const tokens = Object.entries(ids)
    .filter(([token]) => token !== "<|endoftext|>")
    .sort(([, a], [, b]) => a - b)
    .map(([token]) => tokenBytes(token));
  return Buffer.concat([int32s(tokens.length), ...tokens.flatMap((bytes) => [int32s(bytes.length), bytes])]);
}

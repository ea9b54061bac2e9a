import type { Tensor } from "@mediabus/toolchain/safetensors";
import { encodeTensor, int32s } from "./ggml-tensor.ts";
import { melFilters, spectrumBins } from "./mel-filters.ts";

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

/** Turns OpenAI's files, as published on Hugging Face, into the one file that whisper.cpp loads. */
export async function* convertWhisper(
  config: Record<(typeof dimensions)[number], number>,
  vocabulary: Record<string, number>,
  tensors: AsyncIterable<Tensor>,
): AsyncGenerator<Uint8Array> {
  yield int32s(magic, ...dimensions.map((key) => config[key]), fileType);
  yield int32s(config.num_mel_bins, spectrumBins);
  yield new Uint8Array(melFilters(config.num_mel_bins).buffer);
  yield encodeVocabulary(vocabulary);
  for await (const tensor of tensors) yield encodeTensor(tensor);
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

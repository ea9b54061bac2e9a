// whisper.cpp's own `parakeet-cli`, built with our flags, and NVIDIA's weights in its format, as q8_0.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { int32s, quantize } from "@mediabus/engines/speech/setup/ggml-tensor";
import { ensureSource, libraryUnits, libraryVersion, unitOf } from "@mediabus/engines/speech/setup/library";
import { parakeetRepository } from "@mediabus/engines/speech/setup/parakeet-model";
import { buildProgram } from "@mediabus/toolchain/compiler";
import { readModelFile, streamModelFile } from "@mediabus/toolchain/hub";
import { installOnce } from "@mediabus/toolchain/install-once";
import { readTensors, type Tensor } from "@mediabus/toolchain/safetensors";

const progress = console.error;

/** From Hugging Face's names to NeMo's. Applied in order. */
const renamings: [string | RegExp, string][] = [
  ["subsampling.linear", "pre_encode.out"],
  ["subsampling.layers", "pre_encode.conv"],
  ["conv.norm", "conv.batch_norm"],
  ["relative_k_proj", "linear_pos"],
  ["o_proj", "linear_out"],
  [/([qkv])_proj/, "linear_$1"],
  [/bias_([uv])/, "pos_bias_$1"],
  ["decoder.embedding", "decoder.prediction.embed"],
  ["decoder.lstm", "decoder.prediction.dec_rnn.lstm"],
  ["bias_ih", "bias_h"],
  ["decoder.decoder_projector", "joint.pred"],
  ["encoder_projector", "joint.enc"],
  ["joint.head", "joint.joint_net.2"],
];

function encode({ name: original, shape, values }: Tensor) {
  const name = renamings.reduce((text, [from, to]) => text.replace(from, to), original);
  let sizes = shape;
  if (/_conv\d?\.weight/.test(name)) sizes = shape.filter((size) => size > 1);
  if (/pre_encode\.conv.*bias/.test(name)) sizes = [1, shape[0], 1, 1];
  const isQuantized = sizes.length === 2 && !/depthwise|pos_bias/.test(name);
  const data = new Uint8Array((isQuantized ? quantize(values) : values).buffer);
  return [int32s(sizes.length, name.length, isQuantized ? 8 : 0, ...sizes.toReversed()), Buffer.from(name), data];
}

/** It wants an LSTM's last two gates the other way round. */
function withGatesSwapped(values: Float32Array) {
  const gate = values.length / 4;
  const swapped = values.slice().copyWithin(2 * gate, 3 * gate);
  swapped.set(values.subarray(2 * gate, 3 * gate), 3 * gate);
  return swapped;
}

function melFilters() {
  const logStep = Math.log(6.4) / 27;
  const hertzOf = (mel: number) => (mel < 15 ? (mel * 200) / 3 : 1_000 * Math.exp((mel - 15) * logStep));
  return Float32Array.from({ length: 128 * 257 }, (_, index) => {
    const edge = (next: number) => hertzOf(((15 + Math.log(8) / logStep) * (Math.floor(index / 257) + next)) / 129);
    const [low, peak, high, hertz] = [edge(0), edge(1), edge(2), (index % 257) * 31.25];
    return (Math.max(0, Math.min((hertz - low) / (peak - low), (high - hertz) / (high - peak))) * 2) / (high - low);
  });
}

async function* modelFile() {
  yield int32s(0x67676d6c, 8_192, 5_000, 1_024, 8, 24, 128, 2_007, 512, 8, 256, 9, 640, 2, 5, 10);
  yield* [int32s(128, 257), melFilters()];
  yield* [int32s(400), Float32Array.from({ length: 400 }, (_, i) => Math.sin((Math.PI * i) / 399) ** 2)];
  const { vocab } = JSON.parse(`${await readModelFile(parakeetRepository, "tokenizer.json", progress)}`).model;
  yield int32s(0, 1, 2, 3, 4, 8_192);
  for (const token of Object.keys(vocab).sort((a, b) => vocab[a] - vocab[b])) {
    yield* [int32s(Buffer.byteLength(token)), Buffer.from(token)];
  }

  const lstmBiases = new Map<string, Float32Array>();
  for await (const tensor of readTensors(streamModelFile(parakeetRepository, "model.safetensors", progress))) {
    const { name } = tensor;
    const values = name.includes("lstm") ? withGatesSwapped(tensor.values) : tensor.values;
    const other = lstmBiases.get(name.replace("bias_ih", "bias_hh"));
    if (name.includes("bias_hh")) lstmBiases.set(name, values);
    else yield* encode({ ...tensor, values: other ? values.map((value, i) => value + other[i]) : values });
    if (name.endsWith("running_mean")) {
      const counter = name.replace("running_mean", "num_batches_tracked");
      yield* encode({ name: counter, shape: [1], values: new Float32Array(1) });
    }
  }
}

export async function ensureStock() {
  const install = async ({ directory }: { directory: string }) => {
    const flags = ["-Iexamples", "-Isrc", `-DPARAKEET_VERSION="${libraryVersion}"`];
    const units = [
      unitOf("src/parakeet.cpp", ["-O3", ...flags]),
      ...["parakeet-cli/parakeet-cli", "common-whisper"].map((name) =>
        unitOf(`examples/${name}.cpp`, ["-O2", ...flags]),
      ),
      // Set-up leaves some files unoptimised, since Whisper spends no time in them. Parakeet does.
      ...libraryUnits().map((unit) =>
        unit.source.includes("unary-ops") ? { ...unit, flags: [...unit.flags, "-O3"] } : unit,
      ),
    ];
    await buildProgram(join(directory, "parakeet-cli"), units, await ensureSource(progress), progress);
    await writeFile(join(directory, "model.bin"), modelFile());
  };
  const folder = await installOnce(
    { name: `parakeet-cli-${libraryVersion}`, title: "parakeet-cli", install },
    progress,
  );
  return { program: join(folder, "parakeet-cli"), model: join(folder, "model.bin") };
}

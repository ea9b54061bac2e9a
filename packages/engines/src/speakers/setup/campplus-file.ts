import type { Tensor } from "@mediabus/toolchain/safetensors";
import { groupLength, packMatrix } from "../../native/pack-matrix.ts";
import { record } from "../../native/weights-file.ts";

// Lays CAM++'s weights out as native/ reads them, with each normalisation folded into the layer before it.

type Tensors = ReadonlyMap<string, Tensor>;

interface Norm {
  scales: Float32Array;
  shifts: Float32Array;
}

/** A layer's weights by output and input, and by place where it has a kernel. Past its edges they are zero. */
interface Layer {
  outputs: number;
  inputs: number;
  weight(output: number, input: number, ...place: number[]): number;
  bias(output: number): number;
}

const channels = 32;
const depths = [12, 24, 16];

export function* convertCampPlus(tensors: Tensors): Generator<Uint8Array> {
  yield* record("mediabus campplus 1", new Uint8Array());
  yield* headOf(tensors);
  const entry = layerOf(tensors, "xvector.tdnn.linear", "xvector.tdnn.nonlinear.batchnorm");
  // Our head gives its output band by band, and PyTorch's channel by channel.
  const inTheirOrder = (input: number): number => (input % channels) * 10 + Math.floor(input / channels);
  yield* matrix(
    "entry",
    { ...entry, weight: (output, input, tap = 0) => entry.weight(output, inTheirOrder(input), tap) },
    5,
  );

  for (const [index, depth] of depths.entries()) {
    const block = `block${index + 1}`;
    for (let number = 1; number <= depth; number++) {
      const [name, theirs] = [`${block}.${number}`, `xvector.${block}.tdnnd${number}`];
      yield* norm(name, normOf(tensors, `${theirs}.nonlinear1.batchnorm`));
      yield* matrix(name, layerOf(tensors, `${theirs}.linear1`, `${theirs}.nonlinear2.batchnorm`));
      yield* matrix(`${name}.local`, layerOf(tensors, `${theirs}.cam_layer.linear_local`), 3);
      yield* matrix(`${name}.squeeze`, layerOf(tensors, `${theirs}.cam_layer.linear1`));
      yield* matrix(`${name}.excite`, layerOf(tensors, `${theirs}.cam_layer.linear2`));
    }
    const transit = `xvector.transit${index + 1}`;
    const lastNorm = index === depths.length - 1 ? "xvector.out_nonlinear.batchnorm" : undefined;
    yield* norm(block, normOf(tensors, `${transit}.nonlinear.batchnorm`));
    yield* matrix(block, layerOf(tensors, `${transit}.linear`, lastNorm));
  }
  yield* matrix("exit", layerOf(tensors, "xvector.dense.linear", "xvector.dense.nonlinear.batchnorm"));
}

function* headOf(tensors: Tensors): Generator<Uint8Array> {
  const convolution = (prefix: string, number: number): Layer =>
    layerOf(tensors, `${prefix}.conv${number}`, `${prefix}.bn${number}`);
  const stem = convolution("head", 1);
  const placeOf = (at: number): number[] => [Math.floor(at / channels / 3), Math.floor(at / channels) % 3];
  yield* floats("stem.weight", 9 * channels, (at) => stem.weight(at % channels, 0, ...placeOf(at)));
  yield* floats("stem.bias", channels, stem.bias);

  const layers = ["layer1.0", "layer1.1", "layer2.0", "layer2.1"].flatMap((block) => {
    const [first, second] = [convolution(`head.${block}`, 1), convolution(`head.${block}`, 2)];
    if (block.endsWith("1")) return [paired(first, moved(first, 1, 0)), paired(second, moved(second, 1, 0))];
    const shortcut = layerOf(tensors, `head.${block}.shortcut.0`, `head.${block}.shortcut.1`);
    return [paired(first, moved(shortcut, 1, 1)), paired(second, moved(second, 1, 0))];
  });
  const last = convolution("head", 2);
  for (const [index, layer] of [...layers, paired(last, last)].entries()) yield* matrix(`head.${index}`, layer, 3);
}

function moved(layer: Layer, bands: number, taps: number): Layer {
  return {
    ...layer,
    weight: (output, input, band = 0, tap = 0) => layer.weight(output, input, band - bands, tap - taps),
  };
}

/** Two layers over the same four bands, as one. */
function paired(first: Layer, second: Layer): Layer {
  const ownerOf = (output: number): Layer => (output < channels ? first : second);
  return {
    outputs: 2 * channels,
    inputs: 4 * channels,
    weight: (output, input, tap = 0) =>
      ownerOf(output).weight(output % channels, input % channels, Math.floor(input / channels), tap),
    bias: (output) => ownerOf(output).bias(output % channels),
  };
}

function* matrix(name: string, { outputs, inputs, weight, bias }: Layer, taps = 1): Generator<Uint8Array> {
  const length = Math.ceil(inputs / groupLength) * groupLength;
  const values = new Float32Array(taps * outputs * length).map((_, at) => {
    const row = Math.floor(at / length);
    return weight(row % outputs, at % length, Math.floor(row / outputs));
  });
  yield* record(`${name}.weight`, packMatrix(values, taps * outputs));
  yield* floats(`${name}.bias`, taps * outputs, (at) =>
    Math.floor(at / outputs) === taps >> 1 ? bias(at % outputs) : 0,
  );
}

function* norm(name: string, { scales, shifts }: Norm): Generator<Uint8Array> {
  yield* record(`${name}.scales`, new Uint8Array(scales.buffer));
  yield* record(`${name}.shifts`, new Uint8Array(shifts.buffer));
}

function floats(name: string, length: number, valueAt: (index: number) => number): Uint8Array[] {
  return record(name, new Uint8Array(Float32Array.from({ length }, (_, index) => valueAt(index)).buffer));
}

function layerOf(tensors: Tensors, name: string, normName?: string): Layer {
  const { shape, values } = tensorOf(tensors, `${name}.weight`);
  const folded = normName === undefined ? undefined : normOf(tensors, normName);
  const biases = folded?.shifts ?? tensors.get(`${name}.bias`)?.values;
  return {
    outputs: shape[0] ?? 0,
    inputs: shape[1] ?? 0,
    weight(...place) {
      const at = shape.reduce((before, length, axis) => {
        const index = place[axis] ?? 0;
        return index >= 0 && index < length ? before * length + index : Number.NaN;
      }, 0);
      return (values[at] ?? 0) * (folded?.scales[place[0]] ?? 1);
    },
    bias: (output) => biases?.[output] ?? 0,
  };
}

function normOf(tensors: Tensors, name: string): Norm {
  const [weights, biases] = ["weight", "bias"].map((part) => tensors.get(`${name}.${part}`)?.values);
  const variances = tensorOf(tensors, `${name}.running_var`).values;
  const scales = variances.map((variance, index) => (weights?.[index] ?? 1) / Math.sqrt(variance + 1e-5));
  const means = tensorOf(tensors, `${name}.running_mean`).values;
  return { scales, shifts: means.map((mean, index) => (biases?.[index] ?? 0) - mean * (scales[index] ?? 1)) };
}

function tensorOf(tensors: Tensors, name: string): Tensor {
  const tensor = tensors.get(name);
  if (!tensor) throw new Error(`The CAM++ checkpoint has no ${name}.`);
  return tensor;
}

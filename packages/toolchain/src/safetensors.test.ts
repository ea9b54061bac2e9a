import { expect, test } from "vitest";
import { readTensors } from "./safetensors.ts";

function fileOf(index: object, ...data: ArrayBufferView[]) {
  const json = Buffer.from(JSON.stringify(index));
  return Buffer.concat([BigUint64Array.of(BigInt(json.length)), json, ...data].map(bytesOf));
}

const bytesOf = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

async function* chunksOf(file: Buffer, length = 7) {
  for (let start = 0; start < file.length; start += length) yield file.subarray(start, start + length);
}

const mixed = fileOf(
  {
    __metadata__: { format: "pt" },
    brain: { dtype: "BF16", shape: [2], data_offsets: [20, 24] },
    half: { dtype: "F16", shape: [2, 1], data_offsets: [16, 20] },
    single: { dtype: "F32", shape: [1, 2], data_offsets: [8, 16] },
    counter: { dtype: "I64", shape: [], data_offsets: [0, 8] },
  },
  BigInt64Array.of(5n),
  Float32Array.of(0.1, -2),
  Float16Array.of(1.5, -0.25),
  Uint16Array.of(0x3f80, 0xc040),
);

test.each([1, 7, 4_096])(
  "every kind of float is read, in the data's order, from chunks of %i bytes",
  async (length) => {
    expect(await Array.fromAsync(readTensors(chunksOf(mixed, length)))).toEqual([
      { name: "single", shape: [1, 2], values: Float32Array.of(0.1, -2) },
      { name: "half", shape: [2, 1], values: Float32Array.of(1.5, -0.25) },
      { name: "brain", shape: [2], values: Float32Array.of(1, -3) },
    ]);
  },
);

test("a failure after the last byte, as of a wrong hash, is not missed", async () => {
  async function* checked() {
    yield mixed;
    throw new Error("wrong hash");
  }
  await expect(Array.fromAsync(readTensors(checked()))).rejects.toThrow("wrong hash");
});

const one = (entry: object) => fileOf({ a: { dtype: "F32", shape: [2], ...entry } }, new Float32Array(3));

test.each([
  ["cut short", mixed.subarray(0, -1)],
  ["not a safetensors file", Buffer.from("version https://git-lfs.github.com/spec/v1\n")],
  ["is F64", one({ dtype: "F64", data_offsets: [0, 8] })],
  ["does not fill its shape", one({ data_offsets: [0, 4] })],
  ["out of place", one({ data_offsets: [4, 12] })],
])("a file is refused: %s", async (reason, file) => {
  await expect(Array.fromAsync(readTensors(chunksOf(file)))).rejects.toThrow(reason);
});

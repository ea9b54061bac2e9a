export interface Tensor {
  name: string;
  /** Outermost dimension first. */
  shape: number[];
  values: Float32Array;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** The format's own limit. */
const maxIndexBytes = 100_000_000;

const decoders: Record<string, (bytes: ArrayBuffer) => Float32Array> = {
  F32: (bytes) => new Float32Array(bytes),
  F16: (bytes) => new Float32Array(new Float16Array(bytes)),
  BF16(bytes) {
    const bits = new Uint32Array(new Uint16Array(bytes));
    for (let i = 0; i < bits.length; i++) bits[i] = (bits[i] ?? 0) << 16;
    return new Float32Array(bits.buffer);
  },
};

/**
 * Reads a safetensors file as it streams, holding one tensor at a time. The format is a length, a JSON index and the
 * data. Tensors of whole numbers, which are counters and not weights, are left out.
 */
export async function* readTensors(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Tensor> {
  await using stream = byteReader(chunks);
  const indexBytes = Number(new DataView(await stream.take(8)).getBigUint64(0, true));
  if (indexBytes > maxIndexBytes) throw new Error("The weights are not a safetensors file.");
  let position = 0;
  for (const [name, { dtype, shape, data_offsets }] of parseIndex(await stream.take(indexBytes))) {
    const [start, end] = data_offsets;
    if (start !== position || end < start) throw new Error(`The tensor ${name} is out of place.`);
    position = end;
    const bytes = await stream.take(end - start);
    if (/^[IU]\d+$|^BOOL$/.test(dtype)) continue;
    const values = decoders[dtype]?.(bytes);
    if (!values) throw new Error(`The tensor ${name} is ${dtype}. Only F32, F16 and BF16 can be read.`);
    const count = shape.reduce((product, length) => product * length, 1);
    if (values.length !== count) throw new Error(`The tensor ${name} does not fill its shape.`);
    yield { name, shape, values };
  }
  await stream.drain();
}

/** In the order of the data, which need not be the index's. */
function parseIndex(json: ArrayBuffer): [string, Entry][] {
  const { __metadata__, ...entries } = JSON.parse(new TextDecoder().decode(json));
  return Object.entries<Entry>(entries).sort(
    ([, { data_offsets: a }], [, { data_offsets: b }]) => a[0] - b[0] || a[1] - b[1],
  );
}

interface ByteReader extends AsyncDisposable {
  take(length: number): Promise<ArrayBuffer>;
  /** Reads to the end, which is where a download checks its hash. */
  drain(): Promise<void>;
}

function byteReader(chunks: AsyncIterable<Uint8Array>): ByteReader {
  const iterator = chunks[Symbol.asyncIterator]();
  let rest: Uint8Array = new Uint8Array();
  return {
    async take(length) {
      const bytes = new Uint8Array(length);
      for (let filled = 0; filled < length; ) {
        if (rest.length === 0) {
          const next = await iterator.next();
          if (next.done) throw new Error("The weights are cut short.");
          rest = next.value;
        }
        const part = rest.subarray(0, length - filled);
        bytes.set(part, filled);
        filled += part.length;
        rest = rest.subarray(part.length);
      }
      return bytes.buffer;
    },
    async drain() {
      while (!(await iterator.next()).done);
    },
    [Symbol.asyncDispose]: async () => void (await iterator.return?.()),
  };
}

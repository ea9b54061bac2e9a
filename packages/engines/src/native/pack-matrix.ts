// Packs a layer's weights as kernels/product8.h reads them. That file gives the reasons.
// The loops touch 600 million values in all, so each pass does as much as it can.

const lanes = 8;
const panelWidth = 16;
export const groupLength = 64;
const maxSetLength = 178;
const maxValue = 127;

/** A scale for each output, and then the panels. The last panel is filled up with outputs whose scale is zero. */
export function packMatrix(values: Float32Array, outputs: number): Uint8Array {
  const length = values.length / outputs;
  const columns = Math.ceil(outputs / panelWidth) * panelWidth;
  const packed = new ArrayBuffer(columns * (4 + length));
  const scales = new Float32Array(packed, 0, columns);
  const words = new Int32Array(packed, 4 * columns);
  const signs = Float32Array.from({ length: length / lanes }, (_, i) => (Math.imul(i * i, 0x9e3779b1) < 0 ? -1 : 1));
  const block = length & -length;
  const row = new Float64Array(length);
  for (let output = 0; output < outputs; output++) {
    mixSigned(values.subarray(output * length, (output + 1) * length), signs, row);
    let gap = 4 * lanes;
    for (; gap * 4 <= block; gap *= 4) mixFours(row, gap);
    if (gap < block) mixPairs(row, gap);
    const step = smallestStep(row);
    scales[output] = step * Math.sqrt(lanes / block);
    const column = output % panelWidth;
    writeColumn(row, 1 / step, words, ((output - column) * length) / 4 + column);
  }
  return new Uint8Array(packed);
}

/** An index that the loops keep in range. */
const at = (values: Float64Array, index: number): number => values[index] as number;

function mixSigned(from: Float32Array, signs: Float32Array, row: Float64Array): void {
  for (let vector = 0; vector < signs.length; vector += 4) {
    const first = signs[vector] as number;
    const second = signs[vector + 1] as number;
    const third = signs[vector + 2] as number;
    const fourth = signs[vector + 3] as number;
    for (let i = vector * lanes; i < (vector + 1) * lanes; i++) {
      const a = (from[i] as number) * first;
      const b = (from[i + lanes] as number) * second;
      const c = (from[i + 2 * lanes] as number) * third;
      const d = (from[i + 3 * lanes] as number) * fourth;
      writeMixed(row, i, lanes, a, b, c, d);
    }
  }
}

function mixFours(row: Float64Array, gap: number): void {
  for (let start = 0; start < row.length; start += 4 * gap) {
    for (let i = start; i < start + gap; i++) {
      writeMixed(row, i, gap, at(row, i), at(row, i + gap), at(row, i + 2 * gap), at(row, i + 3 * gap));
    }
  }
}

function writeMixed(row: Float64Array, i: number, gap: number, a: number, b: number, c: number, d: number): void {
  row[i] = a + b + (c + d);
  row[i + gap] = a - b + (c - d);
  row[i + 2 * gap] = a + b - (c + d);
  row[i + 3 * gap] = a - b - (c - d);
}

function mixPairs(row: Float64Array, gap: number): void {
  for (let start = 0; start < row.length; start += 2 * gap) {
    for (let i = start; i < start + gap; i++) {
      const difference = at(row, i) - at(row, i + gap);
      row[i] = at(row, i) + at(row, i + gap);
      row[i + gap] = difference;
    }
  }
}

function smallestStep(row: Float64Array): number {
  let squaredLength = 0;
  let squaredValue = 0;
  for (let group = 0; group < row.length; group += groupLength) {
    for (let set = group; set < group + 4; set += 2) {
      let total = 0;
      for (let i = set; i < group + groupLength; i += 4) {
        const first = at(row, i) * at(row, i);
        const second = at(row, i + 1) * at(row, i + 1);
        total += first + second;
        if (first > squaredValue) squaredValue = first;
        if (second > squaredValue) squaredValue = second;
      }
      if (total > squaredLength) squaredLength = total;
    }
  }
  return Math.max(Math.sqrt(squaredLength) / maxSetLength, Math.sqrt(squaredValue) / maxValue, 1e-18);
}

/** A weight is stored with 128 added. */
function writeColumn(row: Float64Array, inverseStep: number, words: Int32Array, firstWord: number): void {
  for (let i = 0, word = firstWord; i < row.length; i += 4, word += panelWidth) {
    words[word] =
      (at(row, i) * inverseStep + 128.5) |
      ((at(row, i + 1) * inverseStep + 128.5) << 8) |
      ((at(row, i + 2) * inverseStep + 128.5) << 16) |
      ((at(row, i + 3) * inverseStep + 128.5) << 24);
  }
}

// Usage: node host.mjs <ONNX Runtime's folder> <the models' folder> <threads>
// Runs PP-OCR's two networks for networks.ts, in a process of their own so that a crash in them spares the worker.
// It is JavaScript because Node strips no types inside an installed package.
import { readSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { deserialize } from "node:v8";

/** @typedef {{ width: number, height: number, data: Uint8Array }} Pixels */
/** @typedef {{ dims: [number, number, number], data: Float32Array }} Output */

const [runtime = "", models = "", threads] = process.argv.slice(2);
const { InferenceSession, Tensor } = createRequire(join(runtime, "index.js"))("onnxruntime-node");

const options = {
  intraOpNumThreads: Number(threads),
  // No two inputs have one shape, so a plan of memory would never be used again.
  enableMemPattern: false,
  logSeverityLevel: 3,
  // A thread that spins while it waits starves a busy machine.
  extra: { session: { intra_op: { allow_spinning: "0" }, set_denormal_as_zero: "1" } },
};
const detector = await InferenceSession.create(join(models, "detector.onnx"), options);
const recogniser = await InferenceSession.create(join(models, "recogniser.onnx"), options);
await write("loaded");

for (;;) {
  const { page, lines } = deserialize(take(take(4).readUInt32LE()));
  await write(page ? await detect(page) : JSON.stringify(await recognise(lines)));
}

/** Waiting for the next request blocks, and would hold back the rest of a long line. @param {string} line */
function write(line) {
  return new Promise((resolve) => process.stdout.write(`${line}\n`, resolve));
}

/** @param {number} length */
function take(length) {
  const bytes = Buffer.allocUnsafe(length);
  for (let filled = 0; filled < length; ) filled += readSync(0, bytes, filled, length - filled, null) || process.exit();
  return bytes;
}

/** How likely each pixel is to be text, from 0 to 255, in base64. @param {Pixels} page */
async function detect(page) {
  const { data } = await infer(detector, page);
  const bytes = Buffer.allocUnsafe(data.length);
  for (let i = 0; i < data.length; i++) bytes[i] = (data[i] ?? 0) * 255;
  return bytes.toString("base64");
}

/** For each step along each line, the likeliest class, its probability and the space's. @param {Pixels[]} lines */
async function recognise(lines) {
  const results = [];
  for (const line of lines) {
    const { dims, data } = await infer(recogniser, line);
    const [, steps, classes] = dims;
    results.push(Array.from({ length: steps }, (_, step) => best(data.subarray(step * classes, (step + 1) * classes))));
  }
  return results;
}

/** @param {Float32Array} probabilities */
function best(probabilities) {
  let [index, highest] = [0, 0];
  // They sum to 1, so nothing can beat a half.
  for (let i = 0; i < probabilities.length && highest <= 0.5; i++) {
    if ((probabilities[i] ?? 0) > highest) [index, highest] = [i, probabilities[i] ?? 0];
  }
  return [index, highest, probabilities.at(-1) ?? 0];
}

/**
 * Both networks take planes of blue, green and red, from -1 to 1.
 * @param {typeof detector} session
 * @param {Pixels} pixels
 * @returns {Promise<Output>}
 */
async function infer(session, { width, height, data }) {
  const area = width * height;
  const planes = new Float32Array(3 * area);
  for (let plane = 0; plane < 3; plane++) {
    for (let i = 0; i < area; i++) planes[plane * area + i] = (data[3 * i + 2 - plane] ?? 0) / 127.5 - 1;
  }
  const outputs = await session.run({ [session.inputNames[0]]: new Tensor("float32", planes, [1, 3, height, width]) });
  return outputs[session.outputNames[0]];
}

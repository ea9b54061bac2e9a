import type { Tensor } from "./safetensors.ts";

// PyTorch's checkpoint is a zip that holds a pickle and the tensors' bytes. A pickle is a program, which Python would
// run. Here only the steps that build plain data are followed, and a call is noted and never made.

interface Call {
  name: unknown;
  args: unknown[];
}

type Storage = [tag: string, type: string, key: string];
type TensorArgs = [storage: Storage, offset: number, shape: number[], strides: number[]];

/** The float tensors of a state dictionary, by name. */
export function readCheckpoint(file: Buffer): Map<string, Tensor> {
  const members = membersOf(file);
  const state = unpickle(members.get("data.pkl") ?? refuse("it has no data.pkl"));
  if (!(state instanceof Map)) refuse("it is not a dictionary");
  const tensors = new Map<string, Tensor>();
  for (const [name, call] of state as Map<string, Call>) {
    if (call.name !== "torch._utils _rebuild_tensor_v2") refuse(`${name} is not a tensor`);
    const [[, type, key], offset, shape, strides] = call.args as TensorArgs;
    // The others are counters.
    if (type !== "torch FloatStorage") continue;
    const isInOrder = shape.every((length, axis) => length === 1 || strides[axis] === sizeOf(shape.slice(axis + 1)));
    const bytes = members.get(`data/${key}`)?.subarray(4 * offset, 4 * (offset + sizeOf(shape)));
    if (!isInOrder || bytes?.length !== 4 * sizeOf(shape)) refuse(`${name} does not fill its shape`);
    tensors.set(name, { name, shape, values: new Float32Array(new Uint8Array(bytes).buffer) });
  }
  return tensors;
}

const sizeOf = (shape: number[]): number => shape.reduce((product, length) => product * length, 1);

function refuse(reason: string): never {
  throw new Error(`The file is not a plain PyTorch checkpoint: ${reason}.`);
}

/** PyTorch compresses nothing, and puts all in one folder, whose name is left out here. */
function membersOf(zip: Buffer): Map<string, Buffer> {
  const end = zip.lastIndexOf("PK\x05\x06");
  if (end === -1) refuse("it is not a zip");
  const members = new Map<string, Buffer>();
  for (let at = zip.readUInt32LE(end + 16); zip.toString("latin1", at, at + 4) === "PK\x01\x02"; ) {
    const [size, nameEnd, header] = [
      zip.readUInt32LE(at + 20),
      at + 46 + zip.readUInt16LE(at + 28),
      zip.readUInt32LE(at + 42),
    ];
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    members.set(zip.toString("utf8", at + 46, nameEnd).replace(/^[^/]*\//, ""), zip.subarray(start, start + size));
    at = nameEnd + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
  return members;
}

function unpickle(bytes: Buffer): unknown {
  const [stack, marks, memo] = [[] as unknown[], [] as number[], new Map<number, unknown>()];
  let at = 0;
  function take(length: number): Buffer {
    at += length;
    return bytes.subarray(at - length, at);
  }
  const whole = (length: number): number => take(length).readUIntLE(0, length);
  const line = (): string => String(take(bytes.indexOf("\n", at) + 1 - at)).trim();
  const sinceMark = (): unknown[] => stack.splice(marks.pop() ?? 0);
  const steps: Record<string, () => unknown> = {
    "\x80": () => take(1),
    "(": () => marks.push(stack.length),
    "}": () => stack.push(new Map()),
    ")": () => stack.push([]),
    t: () => stack.push(sinceMark()),
    "\x85": () => stack.push(stack.splice(-1)),
    "\x86": () => stack.push(stack.splice(-2)),
    "\x87": () => stack.push(stack.splice(-3)),
    "\x89": () => stack.push(false),
    K: () => stack.push(whole(1)),
    M: () => stack.push(whole(2)),
    J: () => stack.push(take(4).readInt32LE()),
    X: () => stack.push(String(take(whole(4)))),
    c: () => stack.push(`${line()} ${line()}`),
    q: () => memo.set(whole(1), stack.at(-1)),
    r: () => memo.set(whole(4), stack.at(-1)),
    h: () => stack.push(memo.get(whole(1))),
    j: () => stack.push(memo.get(whole(4))),
    // A storage stays the tuple that names it.
    Q: () => {},
    R: () => stack.push({ args: stack.pop(), name: stack.pop() }),
    u() {
      const [items, target] = [sinceMark(), stack.at(-1)];
      if (!(target instanceof Map)) refuse("it is not a dictionary");
      for (let index = 0; index < items.length; index += 2) target.set(items[index], items[index + 1]);
    },
  };
  for (let code = take(1).toString("latin1"); code !== "."; code = take(1).toString("latin1")) {
    (steps[code] ?? refuse(`byte ${at} of its pickle builds no plain data`))();
  }
  return stack.pop();
}

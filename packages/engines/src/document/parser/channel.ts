// The parser's side of its pipes. It blocks on them: PDFium reads a file in the middle of a call, and `process.stdout`
// would hold back what the pipe cannot take at once until a parser lets the event loop turn.
import { readSync, writeSync } from "node:fs";
import { type Answer, bodyBytesOf, frameHeadBytes, frameOf, type Report, unframed } from "../protocol.ts";

/** Each answer wakes the other side, so reports wait for company. */
const maxHeld = { chars: 16_384, reports: 256 };
let held: Report[] = [];
let heldChars = 0;

export function report(what: Report): void {
  const last = held.at(-1);
  if (what.type === "text" && last?.type === "text") last.text += what.text;
  else held.push(what);
  if (what.type === "text") heldChars += what.text.length;
  // If a page proves too much for us, those before it have been told.
  if (what.type === "page" || heldChars > maxHeld.chars || held.length > maxHeld.reports) answer();
}

export function answer(more: Omit<Answer, "reports"> = {}, bytes?: Uint8Array): void {
  const frame = frameOf({ reports: held, ...more }, bytes);
  [held, heldChars] = [[], 0];
  for (let sent = 0; sent < frame.length; ) sent += whenReady(() => writeSync(1, frame, sent));
}

export function receive<Value>(): [Value, Buffer] {
  const head = receiveBytes(frameHeadBytes);
  return unframed(head, receiveBytes(bodyBytesOf(head)));
}

function receiveBytes(length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  for (let filled = 0; filled < length; ) {
    const count = whenReady(() => readSync(0, bytes, filled, length - filled, null));
    // Whoever started us has ended, however that was.
    if (count === 0) process.exit();
    filled += count;
  }
  return bytes;
}

/** A library that touches `process.stdout` turns the pipe into one that does not block. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** The one form in which we handle sound, and the one that whisper.cpp takes: 16 kHz mono, 16 bits a sample. */
export const sampleRate = 16_000;
export const bytesPerSecond = sampleRate * 2;
export const wavHeaderBytes = 44;

export function wavHeader(dataBytes: number): Buffer {
  const header = Buffer.alloc(wavHeaderBytes);
  header.write("RIFF", 0);
  header.writeUInt32LE(dataBytes + wavHeaderBytes - 8, 4);
  header.write("WAVEfmt ", 8);
  header.writeUInt32LE(16, 16); // size of the format chunk
  header.writeUInt16LE(1, 20); // PCM
  header.writeUInt16LE(1, 22); // channels
  header.writeUInt32LE(sampleRate, 24);
  header.writeUInt32LE(bytesPerSecond, 28);
  header.writeUInt16LE(2, 32); // bytes a sample
  header.writeUInt16LE(16, 34); // bits a sample
  header.write("data", 36);
  header.writeUInt32LE(dataBytes, 40);
  return header;
}

/** Copies, because a typed array must be aligned and a chunk need not be. */
export function samplesOf(bytes: Uint8Array): Int16Array {
  return new Int16Array(Uint8Array.prototype.slice.call(bytes).buffer, 0, bytes.length >> 1);
}

/** Whether a file starts as RF64 or BW64: WAV with 64-bit sizes, as field recorders and broadcasters write it. */
export function isWideWav(head: Buffer): boolean {
  return /^(RF|BW)64.{4}WAVE/s.test(head.toString("latin1", 0, 12));
}

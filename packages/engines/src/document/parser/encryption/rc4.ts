// How the old formats are encrypted, as [MS-OFFCRYPTO] has it.
import { bytesOfNumber, digest, headerOf, isProved, keyFor } from "./keys.ts";

/** Decrypts a copy. Each block of a stream has a key of its own. */
export type Decrypt = (data: Buffer, block: number) => Buffer;

/** `info` starts with the version of its kind: 1 is Office 97's. */
export function unlockOld(info: Buffer, password: string | undefined): Decrypt {
  const isOldest = info.readUInt16LE(2) === 1;
  const { keyBits, salt, proof } = isOldest
    ? { keyBits: 128, salt: info.subarray(4, 20), proof: info.subarray(20, 52) }
    : headerOf(info);
  const algorithm = isOldest ? "md5" : "sha1";
  return keyFor(password, (tried) => {
    const seed = isOldest ? oldestSeedOf(tried, salt) : digest(algorithm, salt, tried);
    const decrypt: Decrypt = (data, block) => {
      const key = digest(algorithm, seed, bytesOfNumber(block)).subarray(0, keyBits / 8);
      return rc4(keyBits === 40 ? Buffer.concat([key], 16) : key, data);
    };
    return isProved(algorithm, decrypt(proof, 0)) ? decrypt : undefined;
  });
}

export function decryptStream(stream: Buffer, blockBytes: number, decrypt: Decrypt): Buffer {
  const blocks = Array.from({ length: Math.ceil(stream.length / blockBytes) }, (_, block) =>
    decrypt(stream.subarray(block * blockBytes, (block + 1) * blockBytes), block),
  );
  return Buffer.concat(blocks);
}

function oldestSeedOf(password: Buffer, salt: Buffer): Buffer {
  const salted = Buffer.concat([digest("md5", password).subarray(0, 5), salt]);
  return digest("md5", Buffer.alloc(16 * salted.length, salted)).subarray(0, 5);
}

/** Node's OpenSSL no longer has it. */
function rc4(key: Buffer, data: Buffer): Buffer {
  const state = new Uint8Array(256).map((_, at) => at);
  let other = 0;
  const swap = (at: number, step: number): number => {
    const value = state[at] as number;
    other = (other + value + step) & 255;
    state[at] = state[other] as number;
    state[other] = value;
    return (value + (state[at] as number)) & 255;
  };
  for (let at = 0; at < 256; at++) swap(at, key[at % key.length] as number);
  other = 0;
  const plain = Buffer.allocUnsafe(data.length);
  for (let at = 0; at < data.length; at++)
    plain[at] = (data[at] as number) ^ (state[swap((at + 1) & 255, 0)] as number);
  return plain;
}

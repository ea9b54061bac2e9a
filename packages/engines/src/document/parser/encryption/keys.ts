import { createDecipheriv, hash } from "node:crypto";
import { Cursor } from "../compound/cursor.ts";
import { needsPassword } from "../faults.ts";

/** What Excel and PowerPoint lock a file with that is only protected from changes. They open it unasked. */
const defaultPasswords = ["VelvetSweatshop", "/01Hannes Ruescher/01"];

/** The key that `keyFrom` gives for the right password, which it gets in UTF-16. */
export function keyFor<Key>(password: string | undefined, keyFrom: (password: Buffer) => Key | undefined): Key {
  for (const tried of password ? [password, ...defaultPasswords] : defaultPasswords) {
    const key = keyFrom(Buffer.from(tried, "utf16le"));
    if (key) return key;
  }
  throw needsPassword(password);
}

export function digest(algorithm: string, ...pieces: Uint8Array[]): Buffer {
  return hash(algorithm, Buffer.concat(pieces), "buffer");
}

export function bytesOfNumber(number: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(number);
  return bytes;
}

/** Whole blocks only, and with their padding. */
export function decryptAes(key: Buffer, data: Buffer, start?: Buffer): Buffer {
  const cipher = createDecipheriv(`aes-${8 * key.length}-${start ? "cbc" : "ecb"}`, key, start ?? null);
  return cipher.setAutoPadding(false).update(data);
}

export interface Header {
  keyBits: number;
  salt: Buffer;
  /** Random bytes and their hash, which agree once the right key has decrypted them. */
  proof: Buffer;
}

/** What Office 2002 to 2007 put before an encrypted document. */
export function headerOf(info: Buffer): Header {
  const cursor = new Cursor(info, 8);
  const [keyBits, salt, random] = [cursor.counted(4).readUInt32LE(16) || 40, cursor.counted(4), cursor.bytes(16)];
  return { keyBits, salt, proof: Buffer.concat([random, info.subarray(cursor.at + 4, cursor.at + 36)]) };
}

export function isProved(algorithm: string, proof: Buffer, randomBytes = 16): boolean {
  const wanted = digest(algorithm, proof.subarray(0, randomBytes));
  return wanted.equals(proof.subarray(16 * Math.ceil(randomBytes / 16)).subarray(0, wanted.length));
}

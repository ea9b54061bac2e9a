// A DOCX, XLSX or PPTX with a password, as [MS-OFFCRYPTO] has it.
import { hash } from "node:crypto";
import { required } from "../compound/streams.ts";
import { lockedForGood } from "../faults.ts";
import type { XmlElement } from "../package/element.ts";
import { parseXml } from "../package/xml.ts";
import { bytesOfNumber, decryptAes, digest, headerOf, isProved, keyFor } from "./keys.ts";

const segmentBytes = 4096;
const aesKeyBits = [128, 192, 256];
/** Ten times what Office takes. */
const maxRounds = 1_000_000;
/** Each makes another key of the password. */
const blockKeys = {
  encryptedVerifierHashInput: "fea7d2763b4b9e79",
  encryptedVerifierHashValue: "d7aa0f6d3061344e",
  encryptedKeyValue: "146e0be7abacd0d6",
};

/** Gives the zip. */
export function unlockPackage(info: Buffer, stream: Buffer, password: string | undefined): Buffer {
  const unlock = { 2: unlockStandard, 4: unlockAgile }[info.readUInt16LE(2)];
  if (!unlock) throw lockedForGood();
  return unlock(info, stream.subarray(8), password).subarray(0, stream.readUInt32LE(0));
}

/** Of Office 2007, and of LibreOffice. */
function unlockStandard(info: Buffer, data: Buffer, password: string | undefined): Buffer {
  const { keyBits, salt, proof } = headerOf(info);
  if (!aesKeyBits.includes(keyBits)) throw lockedForGood();
  const key = keyFor(password, (tried) => {
    const seed = digest("sha1", stretched("sha1", salt, tried, 50_000), bytesOfNumber(0));
    const halves = [0x36, 0x5c].map((pad) =>
      digest(
        "sha1",
        Buffer.alloc(64).map((_, at) => pad ^ (seed[at] ?? 0)),
      ),
    );
    const key = Buffer.concat(halves, keyBits / 8);
    return isProved("sha1", decryptAes(key, proof)) ? key : undefined;
  });
  return decryptAes(key, data);
}

/** Of Office 2010 and later. */
function unlockAgile(info: Buffer, data: Buffer, password: string | undefined): Buffer {
  const root = parseXml([info.toString("utf8", 8)].values(), () => {});
  const lock = root.findAll("encryptedKey").find((key) => key.get("spinCount"));
  const [rounds = 0, keys, content] = [lock?.number("spinCount"), cipherOf(lock), cipherOf(root.child("keyData"))];
  if (rounds > maxRounds) throw lockedForGood();
  const key = keyFor(password, (tried) => {
    const seed = stretched(keys.algorithm, keys.salt, tried, rounds);
    const [random, hashed, key] = Object.entries(blockKeys).map(([name, block]) =>
      decryptAes(
        fitted(digest(keys.algorithm, seed, Buffer.from(block, "hex")), keys.keyBytes),
        Buffer.from(lock?.get(name) ?? "", "base64"),
        fitted(keys.salt, 16),
      ),
    );
    const proof = Buffer.concat([required(random), required(hashed)]);
    return isProved(keys.algorithm, proof, keys.salt.length) ? fitted(required(key), content.keyBytes) : undefined;
  });
  const segments = Array.from({ length: Math.ceil(data.length / segmentBytes) }, (_, at) => {
    const start = fitted(digest(content.algorithm, content.salt, bytesOfNumber(at)), 16);
    return decryptAes(key, data.subarray(at * segmentBytes, (at + 1) * segmentBytes), start);
  });
  return Buffer.concat(segments);
}

function cipherOf(element: XmlElement | undefined): { algorithm: string; salt: Buffer; keyBytes: number } {
  const [algorithm = "", keyBits = 0] = [element?.get("hashAlgorithm")?.replace("-", ""), element?.number("keyBits")];
  const isAes = element?.get("cipherAlgorithm") === "AES" && element.get("cipherChaining") === "ChainingModeCBC";
  if (!isAes || !aesKeyBits.includes(keyBits) || !/^SHA(?:1|256|384|512)$/.test(algorithm)) throw lockedForGood();
  return { algorithm, salt: Buffer.from(element.get("saltValue") ?? "", "base64"), keyBytes: keyBits / 8 };
}

function stretched(algorithm: string, salt: Buffer, password: Buffer, rounds: number): Buffer {
  const state = Buffer.concat([bytesOfNumber(0), digest(algorithm, salt, password)]);
  for (let round = 0; round < rounds; round++) {
    state.writeUInt32LE(round);
    // A string is made in half the time of a buffer.
    state.write(hash(algorithm, state, "binary"), 4, "binary");
  }
  return state.subarray(4);
}

function fitted(bytes: Buffer, length: number): Buffer {
  return Buffer.concat([bytes, Buffer.alloc(length, 0x36)], length);
}

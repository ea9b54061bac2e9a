import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import type { LocalFile } from "@mediabus/core/files";

/** A request body of known length. It is read from disk as it is sent, and can be sent again. */
export interface Body {
  contentType: string;
  bytes: number;
  chunks(): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

/** Stands in a `jsonBody` for the string that is `prefix` and then the file in base64. */
export class Base64File {
  readonly file: LocalFile;
  readonly prefix: string;

  constructor(file: LocalFile, prefix = "") {
    this.file = file;
    this.prefix = prefix;
  }
}

export const dataUrlOf = (file: LocalFile): Base64File => new Base64File(file, `data:${file.contentType};base64,`);

type Piece = string | { file: LocalFile; encoding?: "base64" };

export function fileBody(file: LocalFile): Body {
  return bodyOf(file.contentType, [{ file }]);
}

export function jsonBody(value: unknown): Body {
  const marker = randomUUID();
  const files: Piece[] = [];
  const json = JSON.stringify(value, (_, member: unknown) => {
    if (!(member instanceof Base64File)) return member;
    files.push({ file: member.file, encoding: "base64" });
    return member.prefix + marker;
  });
  const pieces = json.split(marker).flatMap((text, index) => [text, files[index] ?? ""]);
  return bodyOf("application/json", pieces);
}

export type FormField = string | number | boolean | string[] | (LocalFile & { name: string }) | undefined;

/** Unset fields are left out, and a list is its field repeated. */
export function multipartBody(fields: Record<string, FormField>): Body {
  const boundary = `mediabus-${randomUUID()}`;
  const pieces = Object.entries(fields).flatMap(([name, value]): Piece[] => {
    if (value === undefined) return [];
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`;
    if (typeof value !== "object" || Array.isArray(value))
      return [value].flat().map((item) => `${head}\r\n\r\n${item}\r\n`);
    return [
      `${head}; filename=${quoted(value.name)}\r\nContent-Type: ${value.contentType}\r\n\r\n`,
      { file: value },
      "\r\n",
    ];
  });
  return bodyOf(`multipart/form-data; boundary=${boundary}`, [...pieces, `--${boundary}--\r\n`]);
}

const quoted = (name: string): string => `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;

function bodyOf(contentType: string, pieces: Piece[]): Body {
  return {
    contentType,
    bytes: pieces.reduce((sum, piece) => sum + lengthOf(piece), 0),
    async *chunks() {
      for (const piece of pieces) {
        if (typeof piece === "string") yield Buffer.from(piece);
        else if (!piece.encoding) yield* createReadStream(piece.file.path);
        else for await (const text of createReadStream(piece.file.path, piece.encoding)) yield Buffer.from(text);
      }
    },
  };
}

function lengthOf(piece: Piece): number {
  if (typeof piece === "string") return Buffer.byteLength(piece);
  return piece.encoding ? 4 * Math.ceil(piece.file.bytes / 3) : piece.file.bytes;
}

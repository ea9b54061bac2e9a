import type { Reason } from "@mediabus/core/failure";
import type { Loss } from "@mediabus/core/loss";
import type { PageRange } from "@mediabus/core/reading";
import type { Verdict } from "@mediabus/core/verdict";
import type { Picture, PlacedPicture } from "../writer/model.ts";

export type Task =
  | { task: "text"; pages: PageRange; maxChars: number }
  /** The files inside it, unless there are more, or more bytes of them, than there is room for. */
  | { task: "files"; room: { files: number; bytes: number } }
  /** The bytes of a picture that an earlier report named, or its text if it has its own. */
  | { task: "picture"; picture: Picture; maxChars: number };

/** What the parser's process is asked for. The file's first block comes with it. */
export type Request = Task & { contentType: string; size: number; password?: string };

/** The parser can open no file, so it asks for each further block of this size. */
export const blockBytes = 1024 * 1024;

export const maxUnpackedMebibytes = 256;
export const maxUnpackedBytes = maxUnpackedMebibytes * 1024 * 1024;

/** What it says of a document as it reads: what it has said outlives a crash. */
export type Report =
  | { type: "pageCount"; count: number; unit: PageUnit }
  | { type: "page"; page: number }
  /** The page's text so far is a heading of ours, as a slide or a sheet is given. */
  | { type: "titled" }
  | { type: "text"; text: string }
  | { type: "picture"; picture: PlacedPicture }
  /** The bytes of the picture that was asked for are its red, green and blue, and no file. */
  | { type: "pixels"; width: number; height: number }
  | { type: "loss"; loss: Loss }
  /** There are files inside it, which a task of their own unpacks. */
  | { type: "hasFiles" }
  /** Ends one of them. Its bytes are those that have come with the answers since the last. */
  | { type: "file"; name: string; fault?: Verdict }
  /** It stopped early, because it had more than `maxChars`. */
  | { type: "full" }
  | { type: "failure"; reason: Reason; message: string };

export type PageUnit = "page" | "slide" | "sheet";

/** What it sends. The bytes of a picture come with the last. */
export interface Answer {
  reports: Report[];
  wantedBlock?: number;
  /** Set in the last answer to a request. */
  memoryBytes?: number;
}

/** Both ways, a frame is two lengths, then that much JSON and that many bytes. */
export const frameHeadBytes = 8;

export function frameOf(value: Request | Answer | null, bytes: Uint8Array = new Uint8Array()): Buffer {
  const [head, json] = [Buffer.allocUnsafe(frameHeadBytes), Buffer.from(JSON.stringify(value))];
  head.writeUInt32LE(json.length, 0);
  head.writeUInt32LE(bytes.length, 4);
  return Buffer.concat([head, json, bytes]);
}

export function bodyBytesOf(head: Buffer): number {
  return head.readUInt32LE(0) + head.readUInt32LE(4);
}

export function unframed<Value>(head: Buffer, body: Buffer): [Value, Buffer] {
  const jsonBytes = head.readUInt32LE(0);
  return [JSON.parse(body.toString("utf8", 0, jsonBytes)), body.subarray(jsonBytes)];
}

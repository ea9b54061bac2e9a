import { Failure } from "@mediabus/core/failure";
import { documentTypes as types } from "@mediabus/media/document/types";
import { answer, report } from "../../document/parser/channel.ts";
import type { Input } from "../../document/parser/input.ts";
import { Output } from "../../document/parser/output.ts";
import { blockBytes, type Request } from "../../document/protocol.ts";
import { tooMuch } from "../limits.ts";
import type { Lister, PackedFile } from "./packed-file.ts";

const loaders: Record<string, () => Promise<Lister>> = {
  [types.zip]: async () => (await import("./zip.ts")).filesOfZip,
  [types.eml]: async () => (await import("./eml.ts")).filesOfEml,
  [types.msg]: async () => (await import("./msg.ts")).filesOfMsg,
  [types.pdf]: async () => (await import("./pdf.ts")).filesOfPdf,
};

/** Sends a container's files. One that has too many, or too large ones, is refused before any is unpacked. */
export async function sendFiles(input: Input, { contentType, room }: Request & { task: "files" }): Promise<void> {
  const list = await loaders[contentType]?.();
  const files = (await list?.(input, new Output(report, { first: 1, last: 1 }, 0))) ?? [];
  if (files.length > room.files) throw tooMuch("files");
  if (files.reduce((sum, { bytes }) => sum + bytes, 0) > room.bytes) throw tooMuch("bytes");
  files.forEach(send);
}

function send({ name, read }: PackedFile): void {
  try {
    for (const piece of read()) {
      for (let at = 0; at < piece.length; at += blockBytes) answer({}, piece.subarray(at, at + blockBytes));
    }
    report({ type: "file", name });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    report({ type: "file", name, fault: { reason: error.reason, message: error.message } });
  }
}

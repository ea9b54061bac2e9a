// The parser's process, which reads one owner's documents in turn. It is confined: see ../parser-process.ts.
import { Failure } from "@mediabus/core/failure";
import type { Request } from "../protocol.ts";
import { answer, receive, report } from "./channel.ts";
import type { Extracted } from "./format.ts";
import { Input } from "./input.ts";
import { extract, writeText } from "./parsers.ts";

function fetchBlock(wantedBlock: number): Buffer {
  answer({ wantedBlock });
  return receive()[1];
}

function bytesOf(picture: Extracted | undefined): Uint8Array | undefined {
  if (!picture || Buffer.isBuffer(picture)) return picture;
  report({ type: "pixels", width: picture.width, height: picture.height });
  return picture.data;
}

async function serve(request: Request, firstBlock: Buffer): Promise<void> {
  const input = new Input(request.size, firstBlock, fetchBlock, request.password);
  let picture: Uint8Array | undefined;
  try {
    if (request.task === "text") await writeText(input, request, report);
    else if (request.task === "files") await (await import("../../container/parser/send.ts")).sendFiles(input, request);
    else picture = bytesOf(await extract(input, request, report));
  } catch (error) {
    if (!(error instanceof Failure)) {
      answer();
      throw error;
    }
    report({ type: "failure", reason: error.reason, message: error.message });
  }
  answer({ memoryBytes: process.memoryUsage.rss() }, picture);
}

/** The event loop turns between documents, for V8's own chores. */
function serveNext(): void {
  void serve(...receive<Request>()).then(() => setImmediate(serveNext));
}

serveNext();

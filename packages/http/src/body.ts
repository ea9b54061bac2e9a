import { Failure } from "@mediabus/core/failure";
import { maxManifestBytes } from "@mediabus/core/intake/manifest";
import { decodeText } from "@mediabus/core/parsing/decode-text";
import { parseOrFail } from "@mediabus/core/parsing/problems";
import { fromJson } from "@mediabus/core/text";
import * as z from "zod";

/** A request's body as it comes. One that says that it is too long is refused before any of it is read. */
export async function* bodyOf(request: Request, maxBytes: number, advice: string): AsyncGenerator<Uint8Array> {
  const refuseIfOver = (bytes: number): void => {
    if (bytes > maxBytes) throw new Failure("tooLarge", `The request is over ${maxBytes} bytes. ${advice}`);
  };
  refuseIfOver(Number(request.headers.get("content-length")));
  let bytes = 0;
  try {
    // Cancelling would close the connection ahead of our answer.
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      bytes += chunk.length;
      refuseIfOver(bytes);
      yield chunk;
    }
  } catch (error) {
    throw error instanceof Failure ? error : new Failure("badRequest", "The request broke off before its end.");
  }
}

export async function shortBodyOf(request: Request): Promise<Uint8Array> {
  return Buffer.concat(await Array.fromAsync(bodyOf(request, maxManifestBytes, "Send files in a form, not in JSON.")));
}

export async function jsonOf<Value>(request: Request, schema: z.ZodType<Value>): Promise<Value> {
  const { data } = z.record(z.string(), z.unknown()).safeParse(fromJson(decodeText(await shortBodyOf(request))));
  if (!data) throw new Failure("badRequest", "The request's body must be one JSON object, in UTF-8.");
  return parseOrFail(schema, data);
}

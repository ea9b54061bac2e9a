import { Failure } from "@mediabus/core/failure";
import type * as z from "zod";

/** Checking a wrong value takes some 500 bytes, so a cap on bytes alone would let one reply take gigabytes. */
const maxJsonValues = 250_000;

export interface Reply {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string | undefined>;
  bytes: Buffer;
  /** The body as JSON, or nothing if it is not. */
  readonly json: unknown;
}

export function replyOf(status: number, headers: Reply["headers"], bytes: Buffer): Reply {
  let json: unknown;
  return {
    status,
    headers,
    bytes,
    get json() {
      json ??= parseJson(new TextDecoder().decode(bytes));
      return json;
    },
  };
}

/** Gives nothing for text that is not JSON. */
export function parseJson(text: string): unknown {
  if (text.split(/[,[]/, maxJsonValues + 1).length > maxJsonValues) {
    throw new Failure(
      "tooLarge",
      `The answer holds over ${maxJsonValues} values. Lower maxSeconds, or check the entry.`,
    );
  }
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function parseReply<Schema extends z.ZodType>(schema: Schema, reply: Pick<Reply, "json">): z.output<Schema> {
  const parsed = schema.safeParse(reply.json);
  if (parsed.success) return parsed.data;
  const fault =
    reply.json === undefined ? "is not whole JSON" : `has no valid "${parsed.error.issues[0]?.path.join(".")}"`;
  throw new Failure("unavailable", `The reply ${fault}. If this persists, check the entry's baseUrl.`);
}

import { gzipSync } from "node:zlib";
import type { Backend } from "@mediabus/core/http/backend";
import type { HttpError } from "@mediabus/core/http/shapes";

/** What a function gives its URL. */
export interface Answer {
  statusCode: number;
  headers?: Record<string, string | string[]>;
  body: string;
  isBase64Encoded: boolean;
}

interface Request {
  rawPath: string;
  headers?: Record<string, string | undefined>;
}

type Stores = Pick<Backend, "messages" | "results" | "links">;

/** Of an answer as JSON. For a longer one the caller would get a bare 502. */
const maxAnswerBytes = 6 * 1024 * 1024;

const fits = (answer: Answer): boolean => Buffer.byteLength(JSON.stringify(answer)) <= maxAnswerBytes;

/** An answer that is too long for Lambda is compressed, or else refused with a link to the whole result. It is never cut. */
export async function fitAnswer(answer: Answer, request: Request, stores: Stores): Promise<Answer> {
  if (fits(answer)) return answer;
  const body = gzipSync(Buffer.from(answer.body, answer.isBase64Encoded ? "base64" : "utf8")).toString("base64");
  const headers = { ...answer.headers, "content-encoding": "gzip" };
  const compressed = { ...answer, headers, body, isBase64Encoded: true };
  if (fits(compressed) && acceptsGzip(request)) return compressed;

  // The route has answered with this message's content, so the message is the caller's own.
  const messageId = answer.headers?.["mediabus-message-id"] ?? /^\/v1\/messages\/(\w+)/.exec(request.rawPath)?.[1];
  const resultUrl = messageId && (await linkToResult(String(messageId), stores));
  const advice = [
    fits(compressed) && "Accept gzip, as `curl --compressed` does, and it fits.",
    resultUrl ? "`resultUrl` has the whole result." : "A lower `limit` makes a list shorter.",
  ];
  const message = ["The answer is over the 6 MB that a function URL can give.", ...advice.filter(Boolean)].join(" ");
  const error: HttpError["error"] = { message, type: "invalid_request_error", code: "tooLarge", param: null };
  return {
    statusCode: 406,
    headers: { ...answer.headers, "content-type": "application/json" },
    body: JSON.stringify({ error, resultUrl }),
    isBase64Encoded: false,
  };
}

function acceptsGzip({ headers }: Request): boolean {
  return /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/i.test(headers?.["accept-encoding"] ?? "");
}

async function linkToResult(messageId: string, { messages, results, links }: Stores): Promise<string | undefined> {
  const key = (await messages.get(messageId))?.resultKey;
  const as = { filename: `${messageId}.json`, contentType: "application/json" };
  return key && links.download({ uri: results.uriOf(key) }, as);
}

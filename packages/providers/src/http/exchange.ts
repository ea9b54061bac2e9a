import { Readable } from "node:stream";
import { Failure } from "@mediabus/core/failure";
import type { Dispatcher } from "undici";
import { type Reply, replyOf } from "./reply.ts";
import type { HttpRequest } from "./request.ts";

const defaultMaxReplyBytes = 8 * 1024 * 1024;
const maxRedirects = 3;

/** One request and its whole reply. Only a GET follows a redirect, and it takes none of its headers along. */
export async function exchange(dispatcher: Dispatcher, request: HttpRequest, redirects = 0): Promise<Reply> {
  const { body, signal, method = body ? "POST" : "GET", maxReplyBytes = defaultMaxReplyBytes } = request;
  const url = new URL(request.url);
  const response = await dispatcher.request({
    origin: url.origin,
    path: url.pathname + url.search,
    method,
    headers: headersFor(url, request),
    body: body && Readable.from(body.chunks(), { objectMode: false }),
    signal,
  });
  const headers = Object.fromEntries(
    Object.entries(response.headers).map(([name, value]) => [name, value?.toString()]),
  );
  const reply = replyOf(response.statusCode, headers, await readCapped(response.body, maxReplyBytes));

  const isRedirect = reply.status >= 300 && reply.status < 400;
  if (!isRedirect || !headers.location || method !== "GET" || redirects === maxRedirects) return reply;
  return exchange(dispatcher, { url: new URL(headers.location, url).href, signal, maxReplyBytes }, redirects + 1);
}

function headersFor(url: URL, { headers = {}, body }: HttpRequest): Record<string, string> {
  const login = url.username && decodeURIComponent(`${url.username}:${url.password}`);
  return {
    "user-agent": "mediabus",
    ...(login && { authorization: `Basic ${Buffer.from(login).toString("base64")}` }),
    ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value.trim()])),
    ...(body && { "content-type": body.contentType, "content-length": String(body.bytes) }),
  };
}

async function readCapped(body: AsyncIterable<Buffer>, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > maxBytes) {
      throw new Failure("tooLarge", `The reply is over ${maxBytes} bytes. Check the entry's baseUrl and model.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

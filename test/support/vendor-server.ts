import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { answerAsVendor } from "./vendor-replies.ts";

export interface VendorRequest {
  method: string;
  /** The stand-in's own address. */
  origin: string;
  path: string;
  query: Record<string, string>;
  headers: IncomingHttpHeaders;
  body: Buffer;
  json(): ReturnType<typeof JSON.parse>;
  form(): Promise<FormData>;
}

export interface VendorReply {
  status?: number;
  headers?: Record<string, string>;
  json?: unknown;
  body?: string | Uint8Array;
  delayMs?: number;
  /** Never answer, drop the connection, stop half-way through the body, or send a body without end. */
  fault?: "hang" | "reset" | "cutOff" | "endless";
}

/** Gives nothing to leave a request to the usual good answer of its route. */
export type Responder = (request: VendorRequest) => VendorReply | undefined | Promise<VendorReply | undefined>;

/** Stands in on loopback for every vendor at once, and records what it is sent. Any path prefix will do as `baseUrl`. */
export async function startVendorServer(respond?: Responder) {
  const requests: VendorRequest[] = [];
  const queued: VendorReply[] = [];
  const server = createServer(async (incoming, response) => {
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const { pathname, searchParams } = new URL(incoming.url ?? "", url);
    const request: VendorRequest = {
      method: incoming.method ?? "",
      origin: url,
      path: pathname,
      query: Object.fromEntries(searchParams),
      headers: incoming.headers,
      body,
      json: () => JSON.parse(body.toString()),
      form: () => new Response(body, { headers: { "content-type": `${incoming.headers["content-type"]}` } }).formData(),
    };
    requests.push(request);
    await send(response, queued.shift() ?? (await respond?.(request)) ?? answerAsVendor(request));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const stop = async () => {
    server.close().closeAllConnections();
  };
  return {
    url,
    requests,
    /** Answers the next requests with these, in order. */
    next: (...replies: VendorReply[]) => void queued.push(...replies),
    stop,
    [Symbol.asyncDispose]: stop,
  };
}

async function send(response: ServerResponse, { status = 200, headers, json, body, delayMs, fault }: VendorReply) {
  if (delayMs) await sleep(delayMs, undefined, { ref: false });
  if (fault === "hang") return;
  if (fault === "reset") return void response.destroy();
  const bytes = Buffer.from(body ?? JSON.stringify(json) ?? "");
  response.writeHead(status, { ...(json !== undefined && { "content-type": "application/json" }), ...headers });
  if (fault === "cutOff") return void response.write(bytes.subarray(0, bytes.length / 2), () => response.destroy());
  if (fault !== "endless") return void response.end(bytes);
  const pour = () => response.write(Buffer.alloc(65_536, " "), (error) => error ?? setImmediate(pour));
  pour();
}

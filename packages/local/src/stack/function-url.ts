import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { InvokeCommand, type LambdaClient } from "@aws-sdk/client-lambda";
import * as z from "zod";

const host = "127.0.0.1";
/** Lambda's limit, on a request's event and on its answer alike. */
const maxPayloadBytes = 6 * 1024 * 1024;

const Answer = z.object({
  statusCode: z.int(),
  headers: z.record(z.string(), z.string()).default({}),
  body: z.string().default(""),
  isBase64Encoded: z.boolean().default(false),
});
type Answer = z.infer<typeof Answer>;

interface FunctionUrl extends Disposable {
  url: string;
}

/**
 * Stands where AWS would, between HTTP and a function. The emulator's own function URLs lie under a path, which the
 * page cannot run from, and they keep to neither limit.
 */
export async function serveFunctionUrl(lambda: LambdaClient, functionName: string, port = 0): Promise<FunctionUrl> {
  async function answerTo(request: IncomingMessage): Promise<Answer> {
    const Payload = JSON.stringify(eventOf(request, await bodyOf(request)));
    if (Buffer.byteLength(Payload) > maxPayloadBytes) {
      return refusal(413, `A function URL takes ${maxPayloadBytes} bytes, after base64. Use POST /v1/uploads.`);
    }
    const given = await lambda.send(new InvokeCommand({ FunctionName: functionName, Payload }));
    if (given.FunctionError || !given.Payload || given.Payload.length > maxPayloadBytes) return badGateway;
    return Answer.parse(JSON.parse(given.Payload.transformToString()));
  }

  const server = createServer(async (request, response) => {
    send(await answerTo(request).catch(() => badGateway), response);
  });
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new Error(`The HTTP API cannot listen on port ${port} (${error.code}). Choose another with --http-port.`);
  });
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

/** Of a body that is past the limit, it keeps only enough to tell. */
async function bodyOf(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    if (bytes <= maxPayloadBytes) chunks.push(chunk);
    bytes += chunk.length;
  }
  return Buffer.concat(chunks);
}

/** In payload format 2.0. */
function eventOf({ url = "/", method, headers, socket }: IncomingMessage, body: Buffer): object {
  const [rawPath, ...query] = url.split("?");
  return {
    version: "2.0",
    routeKey: "$default",
    rawPath,
    rawQueryString: query.join("?"),
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)])),
    requestContext: {
      domainName: `${host}:${socket.localPort}`,
      http: { method, path: rawPath, sourceIp: socket.remoteAddress },
      requestId: randomUUID(),
    },
    body: body.length > 0 ? body.toString("base64") : undefined,
    isBase64Encoded: body.length > 0,
  };
}

function send({ statusCode, headers, body, isBase64Encoded }: Answer, response: ServerResponse): void {
  response.writeHead(statusCode, headers).end(Buffer.from(body, isBase64Encoded ? "base64" : "utf8"));
}

/** AWS's own refusals are not in our API's shape. */
function refusal(statusCode: number, Message: string): Answer {
  const headers = { "content-type": "application/json" };
  return { statusCode, headers, body: JSON.stringify({ Message }), isBase64Encoded: false };
}

const badGateway = refusal(502, "The function failed, or its answer was too long.");

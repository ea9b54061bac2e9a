import { addAbortListener } from "node:events";
import { BedrockRuntimeClient, ConverseCommand, type ConverseCommandInput } from "@aws-sdk/client-bedrock-runtime";
import { Failure } from "@mediabus/core/failure";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import type { ReadRequest } from "../../adapter.ts";
import type { HttpRequest } from "../../http/request.ts";

interface Signed {
  protocol: string;
  hostname: string;
  port?: number;
  path: string;
  headers: Record<string, string>;
  body: string | Uint8Array;
}

/**
 * The AWS SDK finds the region, the address and the credentials, and signs. It is stopped before it sends, so that the
 * request goes out under our own policy, like any other vendor's.
 */
export async function converseRequest(call: ReadRequest, input: ConverseCommandInput): Promise<HttpRequest> {
  const { protocol, hostname, port, path, headers, body } = await sign(call, input);
  const bytes = typeof body === "string" ? Buffer.from(body) : body;
  return {
    url: `${protocol}//${hostname}${port ? `:${port}` : ""}${path}`,
    headers: { ...headers, ...call.headers },
    body: { contentType: "application/json", bytes: bytes.length, chunks: () => [bytes] },
    signal: call.signal,
  };
}

async function sign({ baseUrl, key, model, signal }: ReadRequest, input: ConverseCommandInput): Promise<Signed> {
  const signed = Promise.withResolvers<Signed>();
  const client = new BedrockRuntimeClient({
    region: regionIn(model) ?? regionIn(baseUrl) ?? (key && !process.env.AWS_REGION ? "us-east-1" : undefined),
    // The default address names no region, and leaves the choice to the SDK.
    endpoint: baseUrl.endsWith("//bedrock-runtime.amazonaws.com") ? undefined : baseUrl,
    token: key ? { token: key } : undefined,
    authSchemePreference: [key ? "httpBearerAuth" : "sigv4"],
    // For its default, HTTP/2, it would sign a header that HTTP/1.1 does not have.
    requestHandler: new NodeHttpHandler(),
  });
  // This step comes after the signing. Left there, the call holds no socket and no timer.
  client.middlewareStack.add(
    () =>
      ({ request }) =>
        new Promise(() => signed.resolve(request as Signed)),
    { step: "deserialize" },
  );
  client.send(new ConverseCommand(input)).catch((error: Error) => signed.reject(setupFailure(error)));
  using _ = addAbortListener(signal, () => signed.reject(new Failure("timeout", "AWS gave no credentials in time.")));
  return await signed.promise;
}

/** An ARN and a Bedrock address each name their region. */
const regionIn = (text: string): string | undefined =>
  /(?:^arn:[\w-]+:bedrock:|bedrock-runtime(?:-fips)?\.)([a-z]+(?:-[a-z]+)+-\d+)\b/.exec(text)?.[1];

function setupFailure({ name, message }: Error): Failure {
  if (!/Credentials|Token/.test(name)) return new Failure("badRequest", `${message}. Check AWS_REGION and baseUrl.`);
  return new Failure("noKey", `AWS gave no credentials (${message}). Sign in, or set AWS_BEARER_TOKEN_BEDROCK.`);
}

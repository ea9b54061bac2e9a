import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** Lambda's side of the Runtime API, on loopback, for one invocation at a time. */
export async function startRuntimeApi() {
  let asking = Promise.withResolvers<ServerResponse>();
  let outcome = Promise.withResolvers<unknown>();

  const server = createServer(async (request, response) => {
    if (request.url?.endsWith("/invocation/next")) return asking.resolve(response);
    const body = await json(request);
    response.writeHead(202).end();
    if (request.url?.endsWith("/response")) outcome.resolve(body);
    else for (const waiter of [asking, outcome]) waiter.reject(new Error(`${request.url}: ${JSON.stringify(body)}`));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Settles when the runtime has loaded the handler and asks for work. */
    ready: () => asking.promise,
    async invoke(event: unknown) {
      const response = await asking.promise;
      [asking, outcome] = [Promise.withResolvers(), Promise.withResolvers()];
      response.writeHead(200, {
        // The runtime client crashes on an invocation without it.
        "content-type": "application/json",
        "lambda-runtime-aws-request-id": crypto.randomUUID(),
        "lambda-runtime-deadline-ms": Date.now() + 900_000,
        "lambda-runtime-invoked-function-arn": "arn:aws:lambda:us-east-1:000000000000:function:worker",
      });
      response.end(JSON.stringify(event));
      return outcome.promise;
    },
    close: () => server.close().closeAllConnections(),
  };
}

import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Failure } from "@mediabus/core/failure";
import type { Hono } from "hono";

/** Node's five minutes are too few for a large file on a slow line. */
const requestTimeout = 3_600_000;

export interface Listener extends Disposable {
  url: string;
  /** Requests wait until this is called. */
  answerWith(answer: Hono["fetch"]): void;
}

/** The port is taken first, so that nobody waits for models only to learn that it is in use. */
export async function listen(host: string, port: number): Promise<Listener> {
  const ready = Promise.withResolvers<Hono["fetch"]>();
  const server = createServer(
    { requestTimeout },
    getRequestListener(async (request, bindings) => (await ready.promise)(request, bindings)),
  );
  await once(server.listen(port, host), "listening").catch(({ code }) => {
    const why = code === "EADDRINUSE" ? "it is in use" : code;
    throw new Failure("unavailable", `Cannot listen on port ${port} of ${host}: ${why}. Change --port or --host.`);
  });
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    answerWith: ready.resolve,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

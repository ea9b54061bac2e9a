import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { Failure } from "@mediabus/core/failure";
import type { Hono } from "hono";
import { healthOf } from "./health.ts";

/** Node's five minutes are too few for a large file on a slow line. */
const requestTimeout = 3_600_000;
/** A body that stands still for so long is given up, with its place in the backlog. */
const stallMs = 120_000;
const lastAnswersMs = 1000;

export interface Listener extends Disposable {
  url: string;
  /** Requests wait until this is called, but for those that ask after its health. */
  answerWith(answer: Hono["fetch"]): void;
  /** Gives the answers that are under way a moment to leave. */
  finish(): Promise<void>;
}

/** The port is taken first, so that nobody waits for models only to learn that it is in use. */
export async function listen(host: string, port: number, portFlag = "--port"): Promise<Listener> {
  const ready = Promise.withResolvers<Hono["fetch"]>();
  const unanswered = new Set<ServerResponse>();
  let isReady = false;
  const answer = getRequestListener(async (request, bindings) => {
    const { incoming } = bindings;
    if (!isReady && incoming.url?.split("?")[0] === "/health") return healthOf("The server is starting.");
    const fetch = await ready.promise;
    (bindings.outgoing as ServerResponse).setTimeout(stallMs, () => incoming.complete || incoming.destroy());
    return fetch(request, bindings);
  });
  const server = createServer({ requestTimeout }, (request, response) => {
    unanswered.add(response.once("close", () => unanswered.delete(response)));
    return answer(request, response);
  });
  await once(server.listen(port, host), "listening").catch(({ code }) => {
    const why = code === "EADDRINUSE" ? "it is in use" : code;
    throw new Failure("unavailable", `Cannot listen on port ${port} of ${host}: ${why}. Change ${portFlag} or --host.`);
  });
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    answerWith(fetch) {
      isReady = true;
      ready.resolve(fetch);
    },
    async finish() {
      const answered = Promise.allSettled([...unanswered].map((response) => once(response, "close")));
      await Promise.race([answered, sleep(lastAnswersMs)]);
    },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

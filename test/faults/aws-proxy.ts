import { once } from "node:events";
import { Agent, createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";

/** An error that the SDK gives up on at once. */
export const refusal = { status: 400, code: "InjectedFault" };

/**
 * Sits between the SDK and the emulator. `decide({ name, input, path })` may answer a call in the emulator's place, with
 * `{ before: reply }`, or let it take effect first, with `{ after: reply }`. A reply is `{ status, code }` or `{ json }`.
 * `onEffect` hears of each call that the emulator has carried out.
 */
export async function startAwsProxy(endpointOf, decide, onEffect?) {
  const agent = new Agent({ keepAlive: true });
  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    const received = await buffer(incoming).catch(() => undefined);
    if (!received) return;
    const action = headers["x-amz-target"]?.split(".")[1];
    // The test keeps the time, so nothing waits in a queue.
    const input = action && JSON.parse(received.toString(), (key, value) => (key === "DelaySeconds" ? 0 : value));
    const name = action ? [action, tableOf(input), input.IndexName].filter(Boolean).join(" ") : `S3 ${method}`;
    const { before, after } = (await decide({ name, input, path: url })) ?? {};
    if (before) return answer(response, before, action);

    const body = input ? Buffer.from(JSON.stringify(input)) : received;
    if (input) headers["content-length"] = String(body.length);
    const [upstream] = await once(
      request(new URL(url, endpointOf()), { method, headers, agent }).end(body),
      "response",
    );
    const reply = await buffer(upstream);
    onEffect?.({ name, input });
    if (after) return answer(response, after, action);
    response.writeHead(upstream.statusCode, upstream.headers).end(reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    [Symbol.dispose]() {
      server.close().closeAllConnections();
      agent.destroy();
    },
  };
}

const tableOf = (input) => /messages|jobs|memos|tasks/i.exec(input.TableName ?? "")?.[0].toLowerCase();

function answer(response, { status = 200, code, json }, isJson) {
  const body = isJson ? JSON.stringify({ __type: code, ...json }) : `<Error><Code>${code}</Code></Error>`;
  response.writeHead(status, { "content-type": isJson ? "application/x-amz-json-1.0" : "application/xml" }).end(body);
}

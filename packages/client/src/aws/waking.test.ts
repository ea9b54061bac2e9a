import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../connect.ts";

const initializing = "INFO: Lambda is initializing your function. It will be ready to invoke shortly.";
const pending =
  "The operation cannot be performed at this time. The function is currently in the following state: Pending";

afterEach(() => void vi.restoreAllMocks());

/** Lambda's Invoke, which refuses that many calls and then answers. */
async function clientOfLambda([status, name, message], refusals: number) {
  const lambda = { calls: 0 };
  const server = createServer((_request, response) => {
    // The SDK would take a test's clock for a wrong one, and retry.
    response.sendDate = false;
    if (++lambda.calls > refusals) return response.end(JSON.stringify({ text: "awake", details: { keys: [] } }));
    response.writeHead(status, { "x-amzn-errortype": name }).end(JSON.stringify({ message }));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  const mediabus = await connect({
    inboxBucket: "inbox",
    apiFunction: "api",
    region: "us-east-1",
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    credentials: { accessKeyId: "test", secretAccessKey: "test" },
  });
  return { mediabus, lambda };
}

const waking = [409, "CodeArtifactUserPendingException", initializing];
const operation = "list_keys";

// The SDK itself tries a 5xx three times.
test.for([
  [waking, 2],
  [[500, "CodeArtifactUserPendingException", initializing], 3],
  [[502, "ResourceNotReadyException", "Resources for function api are being restored."], 3],
  [[409, "ResourceConflictException", pending], 1],
])("a call waits out %j", async ([refusal, refusals]) => {
  const { mediabus } = await clientOfLambda(refusal, refusals);

  expect((await mediabus.call({ operation })).text).toBe("awake");
});

test.for([
  [409, "CodeArtifactUserFailedException", "Update the function's code."],
  [409, "ResourceConflictException", "The function is currently in the following state: Failed"],
  [403, "AccessDeniedException", "Not allowed."],
])("$1 passes through at once", async (refusal) => {
  const { mediabus, lambda } = await clientOfLambda(refusal, Infinity);

  await expect(mediabus.call({ operation })).rejects.toMatchObject({ name: refusal[1] });
  expect(lambda.calls).toBe(1);
});

test("a function that never wakes is unavailable after five minutes", async () => {
  const { mediabus, lambda } = await clientOfLambda(waking, Infinity);
  const start = Date.now();
  vi.spyOn(Date, "now").mockImplementation(() => start + lambda.calls * 100_000);

  await expect(mediabus.call({ operation })).rejects.toMatchObject({
    reason: "unavailable",
    cause: { name: waking[1] },
  });
  expect(lambda.calls).toBe(3);
});

test("a caller's signal and timeout still end the wait", async () => {
  const { mediabus } = await clientOfLambda(waking, Infinity);

  await expect(mediabus.call({ operation, signal: AbortSignal.timeout(100) })).rejects.toMatchObject({
    name: "AbortError",
  });
  await expect(mediabus.waitForResult("id", { timeoutSeconds: 0.1 })).rejects.toMatchObject({ reason: "timeout" });
});

test("a throttled poll does not end the wait", async () => {
  const { mediabus, lambda } = await clientOfLambda([429, "TooManyRequestsException", "Rate Exceeded."], Infinity);

  await expect(mediabus.waitForResult("id", { timeoutSeconds: 0.1 })).rejects.toMatchObject({ reason: "timeout" });
  expect(lambda.calls).toBeGreaterThan(0);
});

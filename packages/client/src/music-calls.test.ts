import { expect, test, vi } from "vitest";
import { musicCalls } from "./music-calls.ts";

function apiAnswering(...states) {
  return vi.fn(async (_, { context = {} }) => ({ text: "", details: { state: states.shift(), context } }));
}

test("with no session, a task that outlasts the api function is waited for under one requestId", async () => {
  const call = apiAnswering("queued", "running", "succeeded");

  const { details } = await musicCalls(call).generate({ prompt: "jazz" });

  expect(details.state).toBe("succeeded");
  expect([...new Set(call.mock.calls.map(([, { requestId }]) => requestId))]).toEqual([expect.any(String)]);
});

test("with a session, an active task is the answer", async () => {
  const { details } = await musicCalls(apiAnswering("queued")).generate({ prompt: "jazz" }, { sessionKey: "chat" });

  expect(details.state).toBe("queued");
});

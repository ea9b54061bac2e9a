import { TooManyRequestsException } from "@aws-sdk/client-lambda";
import { expect, test } from "vitest";
import { waitForResult } from "./wait.ts";

test("a throttled poll does not end the wait", async () => {
  let polls = 0;
  async function get() {
    if (polls++ === 0) throw new TooManyRequestsException({ message: "Rate Exceeded.", $metadata: {} });
    return { state: "running", progress: { done: 0, total: 1 } };
  }
  await expect(waitForResult({ messages: { get } }, "m", { timeoutSeconds: 0.1 })).rejects.toThrow("is still running");
});

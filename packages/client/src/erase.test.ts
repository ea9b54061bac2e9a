import { EraseArguments } from "@mediabus/core/api/erase-operation";
import { expect, test, vi } from "vitest";
import { erase } from "./erase.ts";

/** An `api` function that checks its arguments, and is done on the last of these rounds. */
function apiErasing(...messages) {
  return vi.fn(async (_, input) => {
    EraseArguments.parse(JSON.parse(JSON.stringify(input)));
    const counts = { messages: messages.shift(), tasks: 0, objects: 2, rows: 1 };
    return { text: "", details: { done: messages.length === 0, counts } };
  });
}

test("erasing goes on until it is done, and adds up the rounds", async () => {
  expect(await erase(apiErasing(25, 25, 3), { tenant: "acme" })).toEqual({
    done: true,
    counts: { messages: 53, tasks: 0, objects: 6, rows: 3 },
  });
});

test("a tenant beside a session confines the call", async () => {
  const call = apiErasing(1);

  await erase(call, { tenant: "acme", sessionKey: "chat" });

  expect(call.mock.calls[0]).toEqual(["erase", { sessionKey: "chat" }, { context: { tenant: "acme" } }]);
});

test.for([{ sessionKey: undefined }, { messageId: undefined }, { sesionKey: "chat" }])(
  "%o beside a tenant never erases the whole tenant",
  (part) => expect(erase(apiErasing(1), { tenant: "acme", ...part })).rejects.toThrow(),
);

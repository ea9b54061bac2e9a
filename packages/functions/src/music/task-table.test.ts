import { afterAll, expect, it, vi } from "vitest";
import { startVendorServer } from "../../../../test/support/vendor-server.ts";

// The emulator never lets transactions conflict, so DynamoDB's answers are given here, to the real client.
const server = await startVendorServer();
afterAll(server.stop);
vi.stubEnv("AWS_ENDPOINT_URL", server.url);
vi.stubEnv("MEDIABUS_TASKS_TABLE", "tasks");
const { taskStore } = await import("./task-table.ts");

const row = { taskId: "a", revision: "1" };
const refusal = (name, ...codes) => ({
  status: 400,
  json: { __type: `com.amazonaws.dynamodb.v20120810#${name}`, CancellationReasons: codes.map((Code) => ({ Code })) },
});

it.each([
  refusal("TransactionCanceledException", "None", "ConditionalCheckFailed"),
  refusal("TransactionCanceledException", "None", "TransactionConflict"),
  refusal("TransactionCanceledException", "ThrottlingError", "None"),
])("takes a transaction that lost a race as one to try again (%#)", async (reply) => {
  server.next(reply);
  expect(await taskStore.createInSession(row, undefined, row)).toBe(false);
});

it("takes a write that met a transaction as one to try again", async () => {
  server.next(refusal("TransactionConflictException"));
  expect(await taskStore.swap(row, row)).toBe(false);
});

it("throws what another try cannot mend", async () => {
  server.next(refusal("TransactionCanceledException", "ValidationError", "None"));
  await expect(taskStore.createInSession(row, undefined, row)).rejects.toHaveProperty(
    "name",
    "TransactionCanceledException",
  );
});

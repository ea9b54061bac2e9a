import { describe, expect, it } from "vitest";
import { media, memoryWorld } from "../../../../test/support/memory-world.ts";
import { musicWorld } from "../../../../test/support/music-world.ts";
import { answerCall } from "./answer.ts";
import { eraseOperations } from "./erase.ts";
import { httpRequestOf } from "./http-request.ts";
import { keyOperations } from "./keys.ts";
import { messageOperations } from "./messages.ts";
import { operations } from "./table.ts";
import { taskOperations } from "./tasks.ts";
import { usageOperations } from "./usage.ts";
import { webhookOperations } from "./webhooks.ts";

const url = "https://bot.example/hook";

const indexOver = (rows) => async (attribute, value) =>
  (await rows())
    .filter((row) => row[attribute] === value)
    .map((row) => `${row.createdAt}_${row.messageId ?? row.taskId}`);

/** The tenant `owner` has a message, a task that is done and one that is not, a key and some usage. */
async function ownersWorld() {
  const [reading, music] = [memoryWorld({}), musicWorld()];
  const { messageId } = await reading.understand([media("audio", { words: "Hi" })], {
    Tenant: "owner",
    SessionKey: "chat",
  });
  const doneId = (await music.run(await music.start({}, { tenant: "owner" }))).taskId;
  const taskId = await music.start({}, { tenant: "owner" });
  const keys = new Map();
  const webhooks = new Map();
  const webhookTable = {
    get: async ({ owner, id }) => webhooks.get(owner + id),
    swap: async (_, row) => webhooks.set(row.owner + row.id, row),
    list: async (owner) => [...webhooks.values()].filter((row) => row.owner === owner),
    delete: async ({ owner, id }) => webhooks.delete(owner + id),
  };
  const messages = async () => [await reading.row(messageId)];
  const tasks = () => [doneId, taskId].map((id) => music.rows.get(id));
  const services = {
    ...music.services,
    ...reading.services,
    environment: await reading.services.reader.environment(),
    messageIndex: indexOver(messages),
    taskIndex: indexOver(tasks),
    eraser: new Proxy({}, { get: () => async () => [] }),
  };
  const served = {
    ...messageOperations(services),
    ...taskOperations({ ...music.services, taskIndex: services.taskIndex }),
    ...eraseOperations(services),
    ...usageOperations(services.ledger),
    ...webhookOperations({ webhooks: webhookTable, checkUrl: async () => {}, now: Date.now }),
    ...keyOperations(
      {
        get: async (id) => keys.get(id),
        put: async (row) => void keys.set(row.id, row),
        list: async () => [...keys.values()],
      },
      Date.now,
    ),
  };
  const keyId = (await served.create_key({ tenant: "owner" }, {})).details.id;
  const hookId = (await served.create_webhook({ tenant: "owner", url }, {})).details.id;
  const stored = async () => JSON.stringify([await messages(), tasks(), [...keys.values()], [...webhooks.values()]]);

  /** Whether a call showed or changed anything of the owner's. */
  async function reaches(operation, argumentsOf, tenant) {
    const before = await stored();
    const call = { operation, arguments: argumentsOf({ messageId, taskId, doneId, keyId, hookId }) };
    const { details } = await answerCall({ ...call, context: { tenant, sessionKey: "chat" } }, served);
    const shown = JSON.stringify(details);
    const marks = [messageId, taskId, doneId, keyId, hookId, '"day"'];
    return marks.some((mark) => shown.includes(mark)) || (await stored()) !== before;
  }
  return { reaches, served };
}

const owner = () => ({ tenant: "owner" });
const chat = () => ({ sessionKey: "chat" });
const none = () => ({});
const message = ({ messageId }) => ({ messageId });
const task = ({ taskId }) => ({ taskId });

/** Every way in which an operation can be pointed at what is the owner's. */
const aims = {
  list_messages: [none, chat, owner],
  get_message: [message],
  retry_message: [message],
  // It reads and writes no store.
  plan_message: [],
  music_generate: [() => ({ prompt: "jazz" }), () => ({ action: "status" })],
  list_tasks: [none, chat, owner, () => ({ state: "queued" })],
  get_task: [task],
  cancel_task: [task],
  report_delivery: [({ doneId }) => ({ taskId: doneId, outcome: "delivered" })],
  session_hint: [none],
  usage: [none, owner],
  erase: [message, chat, owner],
  create_webhook: [() => ({ tenant: "owner", url })],
  list_webhooks: [none, owner],
  delete_webhook: [({ hookId }) => ({ id: hookId }), ({ hookId }) => ({ id: hookId, tenant: "owner" })],
  create_key: [owner],
  list_keys: [none],
  revoke_key: [({ keyId }) => ({ id: keyId })],
};

describe.each(Object.keys(operations))("%s", (name) => {
  it("reaches what is its caller's, and nothing of another tenant's", async () => {
    for (const argumentsOf of aims[name]) {
      const { reaches } = await ownersWorld();
      expect(await reaches(name, argumentsOf, "stranger"), String(argumentsOf)).toBe(false);
      expect(await reaches(name, argumentsOf, "owner"), String(argumentsOf)).toBe(true);
    }
    expect(aims[name].length > 0).toBe(name !== "plan_message");
  });
});

it.each([
  [{ operation: "list_message" }, /Did you mean "list_messages"/],
  [{ operation: "list_messages", argument: {} }, /Did you mean "arguments"/],
  [{ operation: "list_messages", arguments: { session: "chat" } }, /Did you mean "sessionKey"/],
  [{ operation: "list_messages", context: { tenantId: "a" } }, /context has .*"tenantId". Did you mean "tenant"/],
  [{ operation: "music_generate", context: { Tenant: "a" } }, /Did you mean "tenant"/],
  [{ operation: "list_messages", context: { tenant: "" } }, /context.tenant must not be empty/],
  [{ operation: "erase", arguments: chat(), context: { tenant: null } }, /context.tenant must be text/],
])("%j is refused, and so reaches nobody's", async (call, text) => {
  const { served } = await ownersWorld();
  expect(await answerCall(call, served)).toMatchObject({ isError: true, text: expect.stringMatching(text) });
});

describe("a call over HTTP", () => {
  it("has its id in the path, and its tenant and requestId in headers", () => {
    const call = { arguments: { taskId: "a/b", outcome: "failed" }, context: { tenant: "Zoë" }, requestId: "r1" };
    expect(httpRequestOf({ operation: "report_delivery", ...call })).toMatchObject({
      method: "POST",
      path: "/v1/music/a%2Fb/delivery",
      headers: { "mediabus-tenant": "Zo%C3%AB", "idempotency-key": "r1" },
      body: '{"outcome":"failed"}',
    });
  });

  it("does not let an agent's argument pass for its context", () => {
    const call = { operation: "music_generate", arguments: { prompt: "jazz", sessionKey: "another's" } };
    expect(() => httpRequestOf(call)).toThrow(/unknown field "sessionKey"/);
  });
});

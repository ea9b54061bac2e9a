import * as z from "zod";
import { AccessKey, AccessKeyList, KeyOrder, type KeyScope, NewAccessKey } from "../api/access-keys.ts";
import type { ApiAnswer } from "../api/envelope.ts";
import { EraseArguments, Erased } from "../api/erase-operation.ts";
import { filters } from "../api/filters.ts";
import {
  MessageList,
  MessageOutcome,
  MessagePlan,
  MessageSummary,
  PlanMessageArguments,
} from "../api/message-operations.ts";
import { UsageArguments, UsageReport } from "../api/usage-operation.ts";
import { NewWebhook, Webhook, WebhookList } from "../api/webhooks.ts";
import { DetailType } from "../events/catalog.ts";
import { MusicTask } from "../events/music-task.ts";
import { MusicGenerated, MusicProviderList, MusicStatus, SessionHint, TaskDetail, TaskList } from "../music/answers.ts";
import {
  type Caller,
  DeliveryOutcome,
  ListTasksArguments,
  MusicCallContext,
  MusicGenerateArguments,
} from "../music/arguments.ts";
import { Tenant } from "../tenant.ts";

// Schemas only, so that a client can import it. The files beside it have the code that runs each operation.

export interface Operation {
  summary: string;
  input: z.ZodObject;
  /** The answer's `details`. */
  output: z.ZodType;
  /** For an agent's tool: what it reads of the context, besides the tenant. Its input is read as models write it. */
  context?: z.ZodObject;
  /**
   * `name` is OpenAPI's, and `scope` what a key needs. `id` is the argument that stands for `{id}`; the rest go in a
   * POST's body, or else in the query.
   */
  route?: { name: string; method: "GET" | "POST" | "DELETE"; path: string; scope: KeyScope; id?: string };
}

const id = z.string().min(1).max(200);
const taskId = id.describe("As `music_generate` gave it.");
const tenant = Tenant.optional().describe("The default is the caller's.");

export const operations = {
  list_messages: {
    summary: "List messages, newest first",
    input: z.strictObject({ outcome: MessageOutcome.optional().describe("Only those that ended so."), ...filters }),
    output: MessageList,
    route: { name: "listMessages", method: "GET", path: "/v1/messages", scope: "read" },
  },
  get_message: {
    summary: "Read a message",
    input: z.strictObject({ messageId: id }),
    output: MessageSummary,
    route: { name: "getMessage", method: "GET", path: "/v1/messages/{id}", scope: "read", id: "messageId" },
  },
  retry_message: {
    summary: "Run a message again; of an incomplete result, only what is missing",
    input: z.strictObject({ messageId: id }),
    output: MessageSummary,
    route: { name: "retryMessage", method: "POST", path: "/v1/messages/{id}/retry", scope: "send", id: "messageId" },
  },
  plan_message: {
    summary: "Say what would be done with such a message, and why",
    input: PlanMessageArguments,
    output: MessagePlan,
    route: { name: "planMessage", method: "POST", path: "/v1/plans", scope: "send" },
  },
  music_generate: {
    summary: "Start a task that makes a track",
    input: MusicGenerateArguments,
    // A status is a task and more, so it is tried first.
    output: z.union([MusicStatus, MusicGenerated, MusicProviderList]),
    context: MusicCallContext.omit({ tenant: true }),
    route: { name: "generateMusic", method: "POST", path: "/v1/music", scope: "send" },
  },
  list_tasks: {
    summary: "List tasks, newest first",
    input: ListTasksArguments,
    output: TaskList,
    route: { name: "listTasks", method: "GET", path: "/v1/music", scope: "read" },
  },
  get_task: {
    summary: "Read a task",
    input: z.strictObject({ taskId }),
    output: TaskDetail,
    route: { name: "getTask", method: "GET", path: "/v1/music/{id}", scope: "read", id: "taskId" },
  },
  cancel_task: {
    summary: "Cancel a task, unless it has ended",
    input: z.strictObject({ taskId }),
    output: MusicTask,
    route: { name: "cancelTask", method: "POST", path: "/v1/music/{id}/cancel", scope: "send", id: "taskId" },
  },
  report_delivery: {
    summary: "Say whether a task's tracks reached the chat",
    input: z.strictObject({ taskId, outcome: DeliveryOutcome }),
    output: MusicTask,
    route: { name: "reportDelivery", method: "POST", path: "/v1/music/{id}/delivery", scope: "send", id: "taskId" },
  },
  session_hint: {
    summary: "Get a line for an agent's prompt while its session has an active task",
    input: z.strictObject({}),
    output: SessionHint,
    context: MusicCallContext.pick({ sessionKey: true }),
    route: { name: "getSessionHint", method: "GET", path: "/v1/session-hint", scope: "read" },
  },
  usage: {
    summary: "Sum messages and costs, by UTC day and by model",
    input: UsageArguments,
    output: UsageReport,
    route: { name: "getUsage", method: "GET", path: "/v1/usage", scope: "read" },
  },
  erase: {
    summary: "Erase a message, a session or a tenant. Call it until `done`",
    input: EraseArguments,
    output: Erased,
    route: { name: "erase", method: "POST", path: "/v1/erase", scope: "erase" },
  },
  create_webhook: {
    summary: "Have a tenant's events posted to a URL, signed as Standard Webhooks says",
    input: z.strictObject({
      url: z.url({ protocol: /^https?$/, error: "must be a whole http or https URL." }).max(2048),
      types: z.array(DetailType).min(1).max(20).optional().describe("The default is every type, newer ones too."),
      tenant,
    }),
    output: NewWebhook,
    route: { name: "createWebhook", method: "POST", path: "/v1/webhooks", scope: "webhooks" },
  },
  list_webhooks: {
    summary: "List webhooks, with their last deliveries",
    input: z.strictObject({ tenant }),
    output: WebhookList,
    route: { name: "listWebhooks", method: "GET", path: "/v1/webhooks", scope: "webhooks" },
  },
  delete_webhook: {
    summary: "Remove a webhook, and drop what it has not yet been sent",
    input: z.strictObject({ id, tenant }),
    output: Webhook,
    route: { name: "deleteWebhook", method: "DELETE", path: "/v1/webhooks/{id}", scope: "webhooks", id: "id" },
  },
  // These have no route, so that a key that has leaked cannot make another.
  create_key: {
    summary: "Make a key to the HTTP API",
    input: KeyOrder,
    output: NewAccessKey,
  },
  list_keys: { summary: "List keys, oldest first", input: z.strictObject({}), output: AccessKeyList },
  revoke_key: { summary: "Revoke a key", input: z.strictObject({ id }), output: AccessKey },
} as const satisfies Record<string, Operation>;

type Table = typeof operations;
export type OperationName = keyof Table;
export type RoutedName = {
  [Name in OperationName]: Table[Name] extends { route: object } ? Name : never;
}[OperationName];
/** As a caller writes it. */
export type InputOf<Name extends OperationName> = z.input<Table[Name]["input"]>;
export type ParsedInputOf<Name extends OperationName> = z.output<Table[Name]["input"]>;
export type OutputOf<Name extends OperationName> = z.output<Table[Name]["output"]>;

/** Each reaches only what is `caller.tenant`'s, if there is one, and throws a `Failure` for a caller's mistake. */
export type Operations<Names extends OperationName = OperationName> = {
  [Name in Names]: (input: ParsedInputOf<Name>, caller: Caller) => Promise<ApiAnswer<OutputOf<Name>>>;
};
export type ServedOperations = Operations<RoutedName>;
export type { Caller };

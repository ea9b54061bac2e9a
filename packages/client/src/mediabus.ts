import type { ApiAnswer } from "@mediabus/core/api/envelope";
import type { Erased } from "@mediabus/core/api/erase-operation";
import type { UsageReport } from "@mediabus/core/api/usage-operation";
import type { MediaUnderstood } from "@mediabus/core/events/message-events";
import type { InputOf, OperationName } from "@mediabus/core/operations/table";
import type { Coordinates } from "./aws/coordinates.ts";
import { type EraseOptions, type EraseTarget, erase } from "./erase.ts";
import { type FileCalls, fileCalls } from "./file-calls.ts";
import { type KeyCalls, keyCalls } from "./key-calls.ts";
import { type Messages, messageCalls } from "./message-calls.ts";
import { type Music, musicCalls, type Tasks, taskCalls, waitingForTracks } from "./music-calls.ts";
import { refuseUnknown } from "./option-names.ts";
import type { MediabusEvent } from "./parse-event.ts";
import type { SubscribeOptions, Subscription } from "./subscription.ts";
import type { OperationCall, Transport } from "./transport.ts";
import { readResult, type WaitOptions, waitForResult } from "./wait.ts";
import { type Webhooks, webhookCalls } from "./webhook-calls.ts";

export interface Mediabus extends FileCalls, KeyCalls {
  /** Unset over a URL. */
  readonly coordinates?: Coordinates;
  /** The whole `Media Understood` detail. A skipped attachment is a result too; a rejected input is an error. */
  waitForResult(messageId: string, options?: WaitOptions): Promise<MediaUnderstood>;
  /** The events for a `for await` loop, from where this name had come to: a stack's, or on `serve` the tenant's. */
  subscribe<Type extends MediabusEvent["type"] = MediabusEvent["type"]>(
    options: SubscribeOptions<Type>,
  ): Subscription<Extract<MediabusEvent, { type: Type }>>;
  /** An event's detail with nothing cut, which is that same detail unless it is `truncated`. */
  wholeDetail(detail: MediaUnderstood): Promise<MediaUnderstood>;
  /** A tenant's messages and costs, by UTC day and by model. */
  usage(query?: InputOf<"usage">): Promise<UsageReport>;
  /** Removes all that is held of a message, a session or a tenant, and resolves when it is gone. */
  erase(target: EraseTarget, options?: EraseOptions): Promise<Erased>;
  /** Any operation, such as an agent's `music_generate` call just as the agent made it. */
  call(request: OperationCall): Promise<ApiAnswer>;
  readonly messages: Messages;
  readonly music: Music;
  readonly tasks: Tasks;
  readonly webhooks: Webhooks;
}

export function clientOver(transport: Transport): Mediabus {
  const operate = waitingForTracks(transport);
  return {
    coordinates: transport.coordinates,
    ...fileCalls(transport),
    ...keyCalls(operate),
    async waitForResult(messageId, options) {
      refuseUnknown("waitForResult()", options, { onProgress: 1, timeoutSeconds: 1, signal: 1 });
      return waitForResult(transport, messageId, options);
    },
    subscribe(options) {
      refuseUnknown("subscribe()", options, { name: 1, types: 1, signal: 1, leaseSeconds: 1, handled: 1 });
      // The transport yields only the `types` that are asked for.
      return transport.events.subscribe(options) as Subscription<never>;
    },
    wholeDetail: async (detail) => (detail.truncated ? readResult(transport, detail.resultUri) : detail),
    usage: async (query) => (await operate("usage", query)).details,
    async erase(target, options) {
      refuseUnknown("erase()", options, { onProgress: 1, signal: 1 });
      return erase(operate, target, options);
    },
    async call(request) {
      refuseUnknown("call()", request, { operation: 1, arguments: 1, context: 1, requestId: 1, signal: 1 });
      const { operation, arguments: input, ...rest } = request;
      // The server checks both, and words its refusal for the agent.
      return operate(operation as OperationName, input as never, rest);
    },
    messages: messageCalls(operate),
    music: musicCalls(transport),
    tasks: taskCalls(operate),
    webhooks: webhookCalls(operate),
  };
}

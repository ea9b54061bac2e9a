import { setTimeout as sleep } from "node:timers/promises";
import type { ApiAnswer } from "@mediabus/core/api/envelope";
import type { MessageSummary } from "@mediabus/core/api/message-operations";
import { InputRejected, MediaUnderstood } from "@mediabus/core/events/message-events";
import { isActive, type MusicTask } from "@mediabus/core/events/music-task";
import { checked } from "./checked.ts";
import { MediabusError } from "./error.ts";
import { answerTo } from "./operate.ts";
import type { OperationCall, Transport } from "./transport.ts";

export interface WaitOptions {
  /** Called whenever the count of jobs changes: attachments, and the parts of long ones. */
  onProgress?: (progress: { done: number; total: number }) => void;
  /** The default is 3900, a little over the default deadline for a message. */
  timeoutSeconds?: number;
  /** Stops the waiting, and not the work. */
  signal?: AbortSignal;
}

const firstPauseMs = 200;
const longestPauseMs = 3000;
/** Short enough for the proxies that may stand in between. */
const longestHoldMs = 25_000;

export async function waitForResult(
  transport: Transport,
  messageId: string,
  { onProgress, timeoutSeconds = 3900, signal }: WaitOptions = {},
): Promise<MediaUnderstood> {
  const call = { operation: "get_message", arguments: { messageId }, signal };
  const pace = { deadline: Date.now() + timeoutSeconds * 1000, isEager: Boolean(onProgress), mayBeUnseen: true };
  let message: MessageSummary | undefined;
  for await (const answer of polls(transport, call, pace)) {
    const before = message?.progress;
    message = answerTo("get_message", answer).details;
    const { progress, resultUri, state } = message;
    if (progress.done !== before?.done || progress.total !== before.total) onProgress?.(progress);
    if (resultUri && state === "understood") return readResult(transport, resultUri);
    if (resultUri && state === "rejected") {
      const rejection = checked(InputRejected, await readJson(transport, resultUri), "The rejection");
      throw new MediabusError(rejection.reason, `${rejection.input.key} was rejected: ${rejection.message}`);
    }
  }
  const state = message ? `is still ${message.state}` : "has not arrived (check the id)";
  const advice = `Wait again, or look later with: mediabus messages show ${messageId} ${transport.flag}`;
  throw new MediabusError("timeout", `After ${timeoutSeconds} s the message ${state}. ${advice}`);
}

export async function readResult(transport: Transport, uri: string): Promise<MediaUnderstood> {
  return checked(MediaUnderstood, await readJson(transport, uri), "The result");
}

async function readJson({ files }: Transport, uri: string): Promise<unknown> {
  return JSON.parse(await files.open(uri, (file) => file.text()));
}

/** It needs no deadline, since every task has its own. */
export async function waitForTask(
  transport: Transport,
  taskId: string,
  signal: AbortSignal | undefined,
): Promise<ApiAnswer<MusicTask>> {
  const answers = polls(transport, { operation: "get_task", arguments: { taskId }, signal });
  for (;;) {
    const answer = answerTo("get_task", (await answers.next()).value);
    if (!isActive(answer.details)) return answer;
  }
}

/**
 * The answers to one call, made again and again. Where a transport can hold an answer back, an end is heard at once.
 * An upload has its id before ingest has made its row, and so `mayBeUnseen`.
 */
async function* polls(
  { calls }: Transport,
  call: OperationCall,
  { deadline = Infinity, isEager = false, mayBeUnseen = false } = {},
): AsyncGenerator<unknown> {
  for (let pauseMs = firstPauseMs; ; pauseMs = Math.min(pauseMs * 1.25, longestPauseMs)) {
    const next = Math.min(Date.now() + pauseMs, deadline);
    const holdMs = Math.max(0, Math.min(isEager ? pauseMs : longestHoldMs, deadline - Date.now()));
    const answer = await calls.poll(call, holdMs / 1000).catch((error) => {
      if (!(mayBeUnseen && error instanceof MediabusError && error.reason === "notFound")) throw error;
    });
    if (answer) yield answer;
    if (Date.now() >= deadline) return;
    await sleep(Math.max(0, next - Date.now()), undefined, { signal: call.signal });
  }
}

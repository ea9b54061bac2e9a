import { setTimeout as sleep } from "node:timers/promises";
import { TooManyRequestsException } from "@aws-sdk/client-lambda";
import type { MessageSummary } from "@mediabus/core/api/message-operations";
import { InputRejected, MediaUnderstood } from "@mediabus/core/events/message-events";
import { checked } from "./checked.ts";
import { MediabusError } from "./error.ts";
import type { Messages } from "./message-calls.ts";
import { isWaking } from "./waking.ts";

export interface WaitOptions {
  /** Called whenever the count of jobs changes: attachments, and the parts of long ones. */
  onProgress?: (progress: { done: number; total: number }) => void;
  /** The default is 3900, a little over the stack's default deadline for a message. */
  timeoutSeconds?: number;
  /** Stops the waiting, and not the work. */
  signal?: AbortSignal;
}

interface Stack {
  messages: Messages;
  readJson(uri: string): Promise<unknown>;
  /** Unknown if the stack was found by its coordinates. */
  stage?: string;
}

const firstPauseMs = 200;
const longestPauseMs = 3000;

export async function waitForResult(
  { messages, readJson, stage }: Stack,
  messageId: string,
  { onProgress, timeoutSeconds = 3900, signal }: WaitOptions = {},
): Promise<MediaUnderstood> {
  const deadline = Date.now() + timeoutSeconds * 1000;
  let reported: MessageSummary["progress"] | undefined;
  for (let pauseMs = firstPauseMs; ; pauseMs = Math.min(pauseMs * 1.25, longestPauseMs)) {
    const message = await messages.get(messageId).catch(notYetSeen);
    if (message && (message.progress.done !== reported?.done || message.progress.total !== reported.total)) {
      reported = message.progress;
      onProgress?.(reported);
    }
    if (message?.resultUri && message.state === "understood") {
      return checked(MediaUnderstood, await readJson(message.resultUri), "The result");
    }
    if (message?.resultUri && message.state === "rejected") {
      const rejection = checked(InputRejected, await readJson(message.resultUri), "The rejection");
      throw new MediabusError(rejection.reason, `${rejection.input.key} was rejected: ${rejection.message}`);
    }
    if (Date.now() >= deadline) {
      const state = message ? `is still ${message.state}` : "has not reached the stack (check the id)";
      const where = stage ? `--stage ${stage}` : "(add --stage NAME for a deployed stack)";
      const advice = `Wait again, or look later with: mediabus messages show ${messageId} ${where}`;
      throw new MediabusError("timeout", `After ${timeoutSeconds} s the message ${state}. ${advice}`);
    }
    await sleep(Math.min(pauseMs, deadline - Date.now()), undefined, { signal });
  }
}

/** An upload has its id before ingest has made its row, and a poll may meet a busy account or a waking function. */
function notYetSeen(error: unknown): undefined {
  if (error instanceof TooManyRequestsException || isWaking(error)) return;
  if (!(error instanceof MediabusError && error.reason === "notFound")) throw error;
}

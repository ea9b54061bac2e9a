import { setTimeout as sleep } from "node:timers/promises";
import { connect, MediabusError, type Subscription } from "@mediabus/client/index";
import type { MediaUnderstood } from "@mediabus/core/events/message-events";
import { type LocalStack, startStack } from "@mediabus/local/stack/start";
import { catalog } from "@mediabus/runtime/catalog";
import { checkInputs } from "@mediabus/runtime/inputs";
import { trapInterrupts, whenAborted } from "../interrupt.ts";
import { type Invocation, loadConfig, type MessageFields, type MessageFlags, messageFields } from "../invocation.ts";
import { installTools, toolsForInputs } from "../needed-tools.ts";
import { samplePath } from "../sample.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { bold } from "../terminal/view.ts";
import { resultView } from "../views/result.ts";

/** Asking for progress starts one more process, which a short message would only wait for. */
const quietMs = 5000;

export async function demo(files: string[], flags: MessageFlags, invocation: Invocation): Promise<void> {
  const { terminal } = invocation;
  const fields = messageFields(flags);
  const config = await loadConfig(invocation);
  const attachments = await checkInputs(files.length > 0 ? files : [samplePath]);
  const tools = await installTools([...(await toolsForInputs(config, attachments)), "emulator"], config, terminal);

  const interrupted = trapInterrupts();
  terminal.note("Starting the local stack");
  const stack = await startStack({ config, catalog, tools, keys: process.env, env: process.env });
  const ended = new AbortController();
  try {
    const work = sendThrough(stack, { ...fields, attachments }, terminal, ended.signal);
    const detail = await Promise.race([work, whenAborted(interrupted)]);
    terminal.print(detail, ["", bold("Media Understood"), "", ...resultView(detail)]);
  } finally {
    ended.abort();
    await stack.stop();
  }
}

async function sendThrough(
  stack: LocalStack,
  message: MessageFields & { attachments: string[] },
  terminal: Terminal,
  signal: AbortSignal,
): Promise<MediaUnderstood> {
  const mediabus = await connect(stack);
  // The queue ends with the stack, so it needs no removing.
  const subscription = mediabus.subscribe({ name: "demo", signal });
  await subscription.create();
  const { messageId, key } = await mediabus.send(message);
  terminal.note(`Uploaded s3://${stack.inboxBucket}/${key}`);
  terminal.note("Waiting for its event");
  const event = resultEvent(subscription);
  const followed = sleep(quietMs, undefined, { signal })
    .then(() => mediabus.waitForResult(messageId, { onProgress: terminal.progress, signal }))
    .then(() => event);
  return mediabus.wholeDetail(await Promise.race([event, followed]));
}

async function resultEvent(subscription: Subscription): Promise<MediaUnderstood> {
  for await (const event of subscription) {
    if (event.type === "Media Understood") return event.detail;
    if (event.type === "Input Rejected") throw new MediabusError(event.detail.reason, event.detail.message);
  }
  throw new MediabusError("interrupted", "Interrupted.");
}

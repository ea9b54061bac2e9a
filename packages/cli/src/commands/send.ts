import { pathToFileURL } from "node:url";
import type { Mediabus } from "@mediabus/client/index";
import type { PlanMessageArguments } from "@mediabus/core/api/message-operations";
import { Failure } from "@mediabus/core/failure";
import { checkInputs, describeFile, isUrl } from "@mediabus/runtime/inputs";
import { type Invocation, type MessageFlags, messageFields } from "../invocation.ts";
import { commandFor, connectStack, type StackFlags } from "../stack/find.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { planView } from "../views/plan.ts";
import { resultView } from "../views/result.ts";

type Flags = MessageFlags & StackFlags & { wait?: true; dryRun?: true };

export async function send(files: string[], flags: Flags, { terminal }: Invocation): Promise<void> {
  const attachments = await checkInputs(files);
  const fields = messageFields(flags);
  const mediabus = await connectStack(flags);
  if (flags.dryRun) {
    const { sessionKey, channel, chatType, activeModel } = fields;
    const described = await Promise.all(attachments.map(describe));
    const plan = await mediabus.messages.plan({ sessionKey, channel, chatType, activeModel, attachments: described });
    return terminal.print(plan, planView(plan));
  }
  const sent = await mediabus.send({ ...fields, attachments });
  if (flags.wait) return printResult(mediabus, sent.messageId, terminal);
  const next = commandFor(flags, `messages show ${sent.messageId}`);
  terminal.print(sent, [`Sent ${sent.key}`, `For its result: ${next}`]);
}

export async function printResult(mediabus: Mediabus, messageId: string, terminal: Terminal): Promise<void> {
  terminal.note(`Waiting for message ${messageId}`);
  const result = await mediabus.waitForResult(messageId, { onProgress: terminal.progress });
  terminal.print(result, resultView(result));
}

async function describe(input: string): Promise<PlanMessageArguments["attachments"][number]> {
  if (isUrl(input)) {
    throw new Failure("badRequest", "A dry run goes by a file's content. Download the URL, and name that file.");
  }
  return { uri: pathToFileURL(input).href, ...(await describeFile(input)) };
}

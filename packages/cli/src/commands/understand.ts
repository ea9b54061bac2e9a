import type { Config } from "@mediabus/core/config";
import type { AttachmentResult, MediaUnderstood } from "@mediabus/core/events/message-events";
import { Failure } from "@mediabus/core/failure";
import { planFiles, understandFiles } from "@mediabus/runtime/in-process/understand";
import { checkInputs } from "@mediabus/runtime/inputs";
import { type Invocation, loadConfig, type MessageFields, type MessageFlags, messageFields } from "../invocation.ts";
import { installTools, toolsForInputs } from "../needed-tools.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { because, fileNameOf } from "../views/attachment.ts";
import { planView } from "../views/plan.ts";
import { resultView } from "../views/result.ts";

const partialExitCode = 3;

export async function understand(
  files: string[],
  flags: MessageFlags & { dryRun?: true; text?: true },
  invocation: Invocation,
): Promise<void> {
  const { terminal } = invocation;
  if (flags.text && terminal.isJson) throw new Failure("badRequest", "Give either --text or --json, not both.");
  const config = await loadConfig(invocation);
  const message = { paths: await checkInputs(files), ...messageFields(flags) };
  if (flags.dryRun) {
    const plan = await planFiles({ ...message, config, env: process.env, warn: terminal.warn });
    return terminal.print(plan, planView(plan));
  }
  const result = await understandHere(message, config, terminal);
  if (flags.text) return printText(result, terminal);
  terminal.print(result, resultView(result));
}

/** A program that reads the text sees no status line, so the exit code must tell it what is missing. */
function printText({ attachments }: MediaUnderstood, terminal: Terminal): void {
  const text = attachments.flatMap(({ outcome, text }) => (outcome === "ok" && text) || []).join("\n\n");
  terminal.print(text, text ? [text] : []);
  for (const attachment of attachments) {
    const about = (remark: string): string => `${fileNameOf(attachment.uri)}: ${remark}`;
    if (attachment.outcome !== "ok") (isLost(attachment) ? terminal.fail : terminal.note)(about(because(attachment)));
    for (const warning of attachment.warnings ?? []) terminal.warn(about(warning));
  }
  if (attachments.some(isLost)) process.exitCode = text ? partialExitCode : 1;
}

function isLost({ outcome, partial, reason }: AttachmentResult): boolean {
  return outcome === "ok" ? partial === true : reason !== "noSpeech";
}

export async function understandHere(
  message: MessageFields & { paths: string[] },
  config: Config,
  terminal: Terminal,
): Promise<MediaUnderstood> {
  const tools = await installTools(await toolsForInputs(config, message.paths), config, terminal);
  const { progress: onProgress, warn } = terminal;
  return understandFiles({ ...message, config, tools, env: process.env, onProgress, warn });
}

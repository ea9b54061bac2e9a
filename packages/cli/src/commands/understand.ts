import { fileURLToPath } from "node:url";
import type { Config } from "@mediabus/core/config";
import type { AttachmentResult, MediaUnderstood } from "@mediabus/core/events/message-events";
import { Failure } from "@mediabus/core/failure";
import { type LocalMessage, type LocalRunner, openLocalRunner } from "@mediabus/runtime/here/understand";
import { checkInputs } from "@mediabus/runtime/inputs";
import { trackFolder } from "@mediabus/runtime/track-folder";
import { exitOnInterrupt } from "../interrupt.ts";
import { type Invocation, loadConfig, type MessageFlags, messageFields } from "../invocation.ts";
import { installTools, toolSource, toolsForInputs } from "../needed-tools.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { because, fileNameOf } from "../views/attachment.ts";
import { planView } from "../views/plan.ts";
import { resultView } from "../views/result.ts";

const partialExitCode = 3;

export async function understand(
  files: string[],
  flags: MessageFlags & { dryRun?: true; text?: true; subtitles?: string },
  invocation: Invocation,
): Promise<void> {
  const { terminal } = invocation;
  if (flags.text && terminal.isJson) throw new Failure("badRequest", "Give either --text or --json, not both.");
  const config = await loadConfig(invocation);
  const message: LocalMessage = { paths: await checkInputs(files), ...messageFields(flags) };
  const runner = await runnerHere(config, terminal);
  if (flags.dryRun) {
    const plan = await runner.plan(message);
    return terminal.print(plan, planView(plan));
  }
  const subtitlesFolder = flags.subtitles && (await trackFolder(flags.subtitles, "Subtitles"));
  const { options } = message;
  if (subtitlesFolder) message.options = { ...options, audio: { subtitles: "always", ...options?.audio } };
  const result = await runner.understand(message, { subtitlesFolder });
  for (const uri of result.attachments.flatMap(({ subtitles = {} }) => Object.values<string>(subtitles))) {
    terminal.note(`Saved ${fileURLToPath(uri)}`);
  }
  if (flags.text) return printText(result, terminal);
  terminal.print(result, resultView(result));
}

/** A program that reads the text sees no status line, so the exit code must tell it what is missing. */
function printText({ attachments }: MediaUnderstood, terminal: Terminal): void {
  const text = attachments.flatMap(({ outcome, text }) => (outcome === "ok" && text) || []).join("\n\n");
  terminal.print(text, text ? [text] : []);
  for (const attachment of attachments) {
    const about = (remark: string): string => `${fileNameOf(attachment)}: ${remark}`;
    if (attachment.outcome !== "ok") (isLost(attachment) ? terminal.fail : terminal.note)(about(because(attachment)));
    for (const warning of attachment.warnings ?? []) terminal.warn(about(warning));
  }
  if (attachments.some(isLost)) process.exitCode = text ? partialExitCode : 1;
}

function isLost({ outcome, partial, reason }: AttachmentResult): boolean {
  return outcome === "ok" ? partial === true : reason !== "noSpeech";
}

/** A process needs only one, whose messages then share the machine and each other's readings. */
export async function runnerHere(config: Config, terminal: Terminal): Promise<LocalRunner> {
  exitOnInterrupt();
  const here = { config, env: process.env, warn: terminal.warn };
  const runner = await openLocalRunner(here, await toolSource(config, terminal));
  return {
    ...runner,
    async understand(message, extras) {
      // Ahead of the message, so that a first set-up does not count towards its deadline.
      await installTools(await toolsForInputs(config, message.paths), config, terminal);
      return runner.understand(message, { onProgress: terminal.progress, ...extras });
    },
  };
}

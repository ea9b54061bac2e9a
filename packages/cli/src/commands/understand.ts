import type { Config } from "@mediabus/core/config";
import type { MediaUnderstood } from "@mediabus/core/events/message-events";
import { planFiles, understandFiles } from "@mediabus/runtime/in-process/understand";
import { checkInputs } from "@mediabus/runtime/inputs";
import { type Invocation, loadConfig, type MessageFields, type MessageFlags, messageFields } from "../invocation.ts";
import { installTools, toolsForInputs } from "../needed-tools.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { planView } from "../views/plan.ts";
import { resultView } from "../views/result.ts";

export async function understand(
  files: string[],
  flags: MessageFlags & { dryRun?: true },
  invocation: Invocation,
): Promise<void> {
  const { terminal } = invocation;
  const config = await loadConfig(invocation);
  const message = { paths: await checkInputs(files), ...messageFields(flags) };
  if (flags.dryRun) {
    const plan = await planFiles({ ...message, config, env: process.env, warn: terminal.warn });
    return terminal.print(plan, planView(plan));
  }
  const result = await understandHere(message, config, terminal);
  terminal.print(result, resultView(result));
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

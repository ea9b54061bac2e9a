import { resolve } from "node:path";
import { backUp } from "@mediabus/runtime/runner/backup";
import type { Invocation } from "../invocation.ts";
import { fields } from "../terminal/view.ts";

export async function backup(flags: { data: string; output: string }, { terminal }: Invocation): Promise<void> {
  const output = resolve(flags.output);
  const { messages, tasks, files } = await backUp(resolve(flags.data), output);
  terminal.print({ output, messages, tasks, files }, [
    ...fields({ Backup: output, Messages: `${messages}`, Tasks: `${tasks}`, Files: `${files}` }),
    "",
    "To restore it, start `mediabus serve` with a copy of it as --data.",
  ]);
}

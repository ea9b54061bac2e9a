import { explain } from "../explain.ts";

/** What `doctor --stage` found at one step. Only `failed` makes the exit code 1. */
export interface Check {
  step: string;
  outcome: "ok" | "warning" | "failed" | "skipped";
  found: string;
  fix?: string;
  /** The message that was sent to find it out. */
  messageId?: string;
}

export type Finding = Omit<Check, "step">;

/** What an error says, with the advice that any other command would give for it, unless there is better. */
export function failure(error: unknown, fix?: string): Finding {
  const [found = "", ...advice] = explain(error).message.split("\n");
  const general = advice.filter((line) => !line.includes("mediabus doctor")).join("\n");
  return { outcome: "failed", found, fix: fix ?? (general || undefined) };
}

export function isDenied(error: unknown): boolean {
  return error instanceof Error && error.name.startsWith("AccessDenied");
}

import { type ConnectOptions, connect, type Mediabus } from "@mediabus/client/index";
import { Failure } from "@mediabus/core/failure";
import { findLocalStack } from "./local-record.ts";

export interface StackFlags {
  stage?: string;
}

/** Only `--stage` leads to AWS. The local stack brings its own endpoint, region and credentials. */
export async function findStack({ stage }: StackFlags): Promise<ConnectOptions> {
  const stack = stage ? { stage } : await findLocalStack();
  if (stack) return stack;
  const advice = "Start one in another terminal with `mediabus local`, or add --stage NAME for a deployed one.";
  throw new Failure("unavailable", `No local stack is running. ${advice}`);
}

export async function connectStack(flags: StackFlags): Promise<Mediabus> {
  return connect(await findStack(flags));
}

/** A command to suggest next, aimed at the same stack. */
export function commandFor({ stage }: StackFlags, command: string): string {
  return `mediabus ${command}${stage ? ` --stage ${stage}` : ""}`;
}

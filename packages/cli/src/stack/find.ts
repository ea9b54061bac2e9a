import type { AwsOptions } from "@mediabus/client/aws/coordinates";
import { connect, type Mediabus } from "@mediabus/client/index";
import { Failure } from "@mediabus/core/failure";
import { findLocalStack } from "./local-record.ts";

export interface StackFlags {
  stage?: string;
  url?: string;
}

/** Only `--stage` leads to AWS. The local stack brings its own endpoint, region and credentials. */
export async function findAwsStack({ stage }: StackFlags): Promise<AwsOptions> {
  const stack = stage ? { stage } : await findLocalStack();
  if (stack) return stack;
  const advice = "Start one with `mediabus local`, or add --url URL for `serve`, or --stage NAME for a deployed one.";
  throw new Failure("unavailable", `No local stack is running. ${advice}`);
}

export async function connectStack(flags: StackFlags): Promise<Mediabus> {
  return connect(flags.url ? { url: flags.url } : await findAwsStack(flags));
}

/** A command to suggest next, aimed at the same stack. */
export function commandFor({ stage, url }: StackFlags, command: string): string {
  return ["mediabus", command, stage && `--stage ${stage}`, url && `--url ${url}`].filter(Boolean).join(" ");
}

import { connect, type Mediabus } from "@mediabus/client/index";
import { trapInterrupts } from "../interrupt.ts";
import { commandFor } from "../stack/find.ts";

/** What `doctor` sends its samples through. */
export interface Target {
  mediabus: Mediabus;
  /** How long one step may take. */
  timeoutSeconds: number;
  /** Stops every step. */
  signal: AbortSignal;
  command(line: string): string;
}

/** A deployed stack, and the commands that advice about it names. */
export interface Stage extends Target {
  functionName(name: string): string;
  logsCommand(name: string): string;
  sstCommand(line: string): string;
}

/** `--stage` names a component in another app as `app/stage/Name`, of which SST wants the middle. */
export function sstCommandFor(stage: string, line: string): string {
  const [first, second = first] = stage.split("/");
  return `npx sst ${line} --stage ${second}`;
}

type Limits = Pick<Target, "timeoutSeconds" | "signal">;

/** The default is enough for a function to wake, and for a new image's first start. */
export function limitsOf({ timeout = 300 }: { timeout?: number }): Limits {
  return { timeoutSeconds: timeout, signal: trapInterrupts() };
}

export const isStage = (target: Target): target is Stage => "sstCommand" in target;

export async function openStage(stage: string, limits: Limits): Promise<Stage> {
  const mediabus = await connect({ stage });
  const functionName = (name: string): string => mediabus.coordinates?.apiFunction.replace(/api$/, name) ?? name;
  return {
    ...limits,
    mediabus,
    functionName,
    logsCommand: (name) => `aws logs tail /aws/lambda/${functionName(name)}`,
    command: (line) => commandFor({ stage }, line),
    sstCommand: (line) => sstCommandFor(stage, line),
  };
}

/** A longer timer would fire at once. */
const longestTimerMs = 2 ** 31 - 1;

/** Aborts when a step's time is up, or the command is interrupted. */
export function stepSignal({ signal, timeoutSeconds }: Stage): AbortSignal {
  return AbortSignal.any([signal, AbortSignal.timeout(Math.min(timeoutSeconds * 1000, longestTimerMs))]);
}

import { connect, type Mediabus } from "@mediabus/client/index";
import { commandFor } from "../stack/find.ts";

/** A deployed stack, and the commands that advice about it names. */
export interface Stage {
  mediabus: Mediabus;
  /** How long one step may take. */
  timeoutSeconds: number;
  /** Stops every step. */
  signal: AbortSignal;
  functionName(name: string): string;
  logsCommand(name: string): string;
  command(line: string): string;
  sstCommand(line: string): string;
}

/** `--stage` names a component in another app as `app/stage/Name`, of which SST wants the middle. */
export function sstCommandFor(stage: string, line: string): string {
  const [first, second = first] = stage.split("/");
  return `npx sst ${line} --stage ${second}`;
}

export async function openStage(stage: string, limits: Pick<Stage, "timeoutSeconds" | "signal">): Promise<Stage> {
  const mediabus = await connect({ stage });
  const functionName = (name: string): string => mediabus.coordinates.apiFunction.replace(/api$/, name);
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

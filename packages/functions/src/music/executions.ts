import type { SFNClient } from "@aws-sdk/client-sfn";
import type { Executions } from "@mediabus/core/music/ports";
import { clientOptions } from "../aws/client-options.ts";
import { setting } from "../aws/settings.ts";

let client: SFNClient | undefined;

async function connect(): Promise<typeof import("./sfn.ts") & { sfn: SFNClient }> {
  const sdk = await import("./sfn.ts");
  client ??= new sdk.SFNClient(clientOptions);
  return { ...sdk, sfn: client };
}

export const executions: Executions = {
  async start(name, taskId) {
    const { sfn, StartExecutionCommand } = await connect();
    const request = { stateMachineArn: setting("STATE_MACHINE_ARN"), name, input: JSON.stringify({ taskId }) };
    const started = await sfn.send(new StartExecutionCommand(request)).catch(ignoring("ExecutionAlreadyExists"));
    return started ? "started" : "taken";
  },
  async statusOf(name, since) {
    const { sfn, DescribeExecutionCommand } = await connect();
    const executionArn = `${setting("STATE_MACHINE_ARN").replace(":stateMachine:", ":execution:")}:${name}`;
    const execution = await sfn
      .send(new DescribeExecutionCommand({ executionArn }))
      .catch(ignoring("ExecutionDoesNotExist"));
    if (!execution) return "unknown";
    if (execution.status === "RUNNING") return "running";
    if (execution.startDate && execution.startDate < new Date(since)) return "earlier";
    return execution.status === "ABORTED" ? "stopped" : "over";
  },
};

function ignoring(name: string): (error: Error) => undefined {
  return (error) => {
    if (error.name !== name) throw error;
  };
}

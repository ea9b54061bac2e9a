import type { Coordinates } from "@mediabus/client/aws/coordinates";

export type ConsoleLinks = Partial<Record<"execution" | "row", string>>;

const consoleHosts: Record<string, string> = {
  "aws-cn": "console.amazonaws.cn",
  "aws-us-gov": "console.amazonaws-us-gov.com",
};

/** Where the AWS console shows a task. Its execution is named by its id. */
export function consoleLinks(coordinates: Coordinates | undefined, taskId: string): ConsoleLinks {
  const { stateMachineArn, tasksTable } = coordinates ?? {};
  if (!stateMachineArn || !tasksTable) return {};
  const [, partition = "", , region] = stateMachineArn.split(":");
  const origin = `https://${consoleHosts[partition] ?? `${region}.console.aws.amazon.com`}`;
  const executionArn = `${stateMachineArn.replace(":stateMachine:", ":execution:")}:${taskId}`;
  const item = new URLSearchParams({ table: tasksTable, pk: taskId, itemMode: "2", route: "ROUTE_ITEM_EXPLORER" });
  return {
    execution: `${origin}/states/home?region=${region}#/v2/executions/details/${executionArn}`,
    row: `${origin}/dynamodbv2/home?region=${region}#edit-item?${item}`,
  };
}

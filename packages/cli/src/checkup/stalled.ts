import {
  GetFunctionConcurrencyCommand,
  GetFunctionConfigurationCommand,
  LambdaClient,
  ListEventSourceMappingsCommand,
  ResourceNotFoundException,
} from "@aws-sdk/client-lambda";
import type { Check } from "./check.ts";
import { isStage, type Stage, type Target } from "./stage.ts";

type Cause = Required<Pick<Check, "found" | "fix">>;

/** The check for a function that did not do its work, with the cause if Lambda shows one. */
export async function stalled(name: string, symptom: string, stage: Target): Promise<Check> {
  if (!isStage(stage)) {
    return { step: name, outcome: "failed", found: symptom, fix: "Read the server's log, or try a longer --timeout." };
  }
  // The client's own permissions do not let it look.
  const cause = await causeIn(name, stage).catch(() => undefined);
  const fix = `Look for errors with \`${stage.logsCommand(name)}\`. If there are none, the function is busy or throttled: look at the dashboard, or try a longer --timeout.`;
  return {
    step: name,
    outcome: "failed",
    found: cause ? `${symptom} ${cause.found}` : symptom,
    fix: cause?.fix ?? fix,
  };
}

async function causeIn(name: string, stage: Stage): Promise<Cause | undefined> {
  const lambda = new LambdaClient({ region: stage.mediabus.coordinates?.region });
  const FunctionName = stage.functionName(name);
  const restore = `Run \`${stage.sstCommand("refresh")}\`, and deploy again.`;

  const settings = await lambda.send(new GetFunctionConfigurationCommand({ FunctionName })).catch((error) => {
    if (!(error instanceof ResourceNotFoundException)) throw error;
  });
  if (!settings) return { found: `There is no function ${FunctionName}.`, fix: restore };
  const { State = "Active", StateReason = "" } = settings;
  if (State !== "Active") {
    const waking = "Lambda takes some minutes to ready a function that is new, or was idle for weeks. Try again.";
    const fix = State === "Failed" ? restore : `${waking} If it stays so, deploy again.`;
    return { found: `${FunctionName} is ${State}. ${StateReason}`.trim(), fix };
  }

  const { ReservedConcurrentExecutions } = await lambda.send(new GetFunctionConcurrencyCommand({ FunctionName }));
  if (ReservedConcurrentExecutions === 0) {
    const fix = `aws lambda delete-function-concurrency --function-name ${FunctionName}`;
    return { found: `${FunctionName} has a reserved concurrency of 0.`, fix };
  }

  if (name === "api") return undefined;
  const { EventSourceMappings = [] } = await lambda.send(new ListEventSourceMappingsCommand({ FunctionName }));
  if (EventSourceMappings.length === 0) return { found: `${FunctionName} has no trigger.`, fix: restore };
  const off = EventSourceMappings.find((mapping) => mapping.State === "Disabled");
  const fix = `aws lambda update-event-source-mapping --uuid ${off?.UUID} --enabled`;
  return off && { found: `The trigger of ${FunctionName} is disabled.`, fix };
}

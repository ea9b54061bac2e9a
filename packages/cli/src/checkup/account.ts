import { type AccountLimit, GetAccountSettingsCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { seatsUnder } from "@mediabus/core/queue/seats";
import { type Check, type Finding, failure, isDenied } from "./check.ts";

/** What AWS gives an account that it has no doubts about. */
const usualConcurrency = 1000;
/** The default fleet in a flood of every kind, with one each for the outbox, the sweeper and a call. */
const neededConcurrency = 17;
const patienceSeconds = 30;

/** One call shows both that AWS takes the credentials, and the quotas. A denial shows the first. */
export async function checkAccount(): Promise<Check[]> {
  const lambda = new LambdaClient();
  const abortSignal = AbortSignal.timeout(patienceSeconds * 1000);
  try {
    const settings = await lambda.send(new GetAccountSettingsCommand(), { abortSignal }).catch((error) => {
      if (!isDenied(error)) throw error;
    });
    const profile = process.env.AWS_PROFILE ? `, with the profile ${process.env.AWS_PROFILE}` : "";
    return [
      { step: "credentials", outcome: "ok", found: `AWS takes them in ${await lambda.config.region()}${profile}.` },
      ...quotaChecks(settings?.AccountLimit),
    ];
  } catch (error) {
    const silence = { found: `AWS did not answer in ${patienceSeconds} s.`, fix: "Check the network, and try again." };
    return [{ step: "credentials", ...failure(error), ...(abortSignal.aborted && silence) }];
  }
}

function quotaChecks(limit: AccountLimit | undefined): Check[] {
  const total = limit?.ConcurrentExecutions;
  if (total === undefined) {
    const fix = "Allow lambda:GetAccountSettings, or look in the Service Quotas console.";
    return [{ step: "lambda quotas", outcome: "warning", found: "These credentials may not read them.", fix }];
  }
  return [
    { step: "lambda concurrency", ...concurrency(total, limit?.UnreservedConcurrentExecutions ?? total) },
    { step: "lambda memory", ...memory(total) },
  ];
}

function concurrency(total: number, free: number): Finding {
  const found = `${total} executions at once${free < total ? `, of which ${free} are not reserved` : ""}.`;
  const seats = seatsUnder(free);
  if (seats === Infinity) return { outcome: "ok", found };
  const fix = `Ask for more "Concurrent executions" under AWS Lambda in the Service Quotas console.`;
  if (free === 0) return { outcome: "failed", found, fix };
  const trial = free < neededConcurrency ? ` That does for a trial. A busy stack takes ${neededConcurrency}.` : "";
  return { outcome: "warning", found: `${found}${trial} Only ${seats} callers can wait on its URL at once.`, fix };
}

/** No call gives the ceiling on memory, but AWS lowers the two quotas together. */
function memory(concurrency: number): Finding {
  if (concurrency >= usualConcurrency) {
    return { outcome: "ok", found: "AWS does not tell the ceiling, but the account shows no sign of a lowered one." };
  }
  return {
    outcome: "warning",
    found: "The account has lowered quotas, and some such accounts allow a function only 512 MB.",
    fix: `If the deployment is refused for its MemorySize, give the component the number in that error, as in maxMemory: "512 MB".`,
  };
}

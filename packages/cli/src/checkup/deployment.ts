import { MediabusError } from "@mediabus/client/index";
import { type Check, failure, isDenied } from "./check.ts";
import { checkSamples, doctorsSession } from "./check-sample.ts";
import { checkEvents } from "./events.ts";
import { type Stage, stepSignal } from "./stage.ts";
import { stalled } from "./stalled.ts";

/** Every message passes these, so no event can be expected once one has failed. */
const sharedSteps = ["upload", "ingest", "api"];

/** Follows a message's way through the stack, and leaves out a step that stands on one which failed. */
export async function checkDeployment(stage: Stage): Promise<Check[]> {
  const api = await checkApi(stage);
  if (api.outcome === "failed") return [api];
  const sessionKey = doctorsSession();
  const checks = await checkSamples(sessionKey, stage);
  if (checks.some(({ step }) => sharedSteps.includes(step))) return [api, ...checks];
  return [api, ...checks, await checkEvents(sessionKey, stage)];
}

async function checkApi(stage: Stage): Promise<Check> {
  const signal = stepSignal(stage);
  try {
    await stage.mediabus.call({ operation: "list_messages", arguments: { limit: 1 }, signal });
    return { step: "api", outcome: "ok", found: `${stage.functionName("api")} answers.` };
  } catch (error) {
    stage.signal.throwIfAborted();
    if (isDenied(error)) return { step: "api", ...failure(error, "Use a role with the stack's uploaderPolicy.") };
    if (signal.aborted) return stalled("api", `There was no answer in ${stage.timeoutSeconds} s.`, stage);
    const hasCrashed = error instanceof MediabusError && error.reason === "crashed";
    return stalled("api", hasCrashed ? "The function crashed." : failure(error).found, stage);
  }
}

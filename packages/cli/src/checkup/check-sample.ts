import { MediabusError } from "@mediabus/client/index";
import type { MediaUnderstood } from "@mediabus/core/events/message-events";
import { packagePath } from "@mediabus/toolchain/package-path";
import { formatSeconds } from "../views/units.ts";
import { type Check, failure } from "./check.ts";
import { judgeResult } from "./judge-result.ts";
import type { Sample } from "./samples.ts";
import type { Stage } from "./stage.ts";
import { stalled } from "./stalled.ts";

/** Sends one sample through. A check that fails is named after the step at which the sample stopped. */
export async function checkSample(sample: Sample, sessionKey: string, stage: Stage): Promise<Check> {
  const start = performance.now();
  let messageId: string;
  try {
    ({ messageId } = await stage.mediabus.upload(packagePath("packages/cli/sample", sample.file), { sessionKey }));
  } catch (error) {
    return { step: "upload", ...failure(error) };
  }
  try {
    const result = await freshResult(messageId, stage);
    const took = formatSeconds((performance.now() - start) / 1000);
    return { step: sample.name, ...judgeResult(result, sample, took, stage), messageId };
  } catch (error) {
    stage.signal.throwIfAborted();
    return { ...(await whereItStopped(error, sample, messageId, stage)), messageId };
  }
}

async function freshResult(messageId: string, { mediabus, timeoutSeconds, signal }: Stage): Promise<MediaUnderstood> {
  const result = await mediabus.waitForResult(messageId, { timeoutSeconds, signal });
  if (!result.attachments[0]?.cached) return result;
  // A stored reading says nothing of the model or its key today.
  await mediabus.messages.retry(messageId);
  return mediabus.waitForResult(messageId, { timeoutSeconds, signal });
}

async function whereItStopped(error: unknown, sample: Sample, messageId: string, stage: Stage): Promise<Check> {
  if (!(error instanceof MediabusError)) return { step: "result", ...failure(error) };
  const message = await stage.mediabus.messages.get(messageId).catch(() => undefined);
  if (message?.state === "rejected") return stalled("ingest", error.message, stage);
  if (error.reason !== "timeout") return stalled("api", error.message, stage);
  const within = `in ${stage.timeoutSeconds} s`;
  if (!message) return stalled("ingest", `An upload did not become a message ${within}.`, stage);
  return stalled(`${sample.kind}-worker`, `The ${sample.name} was queued, but not read ${within}.`, stage);
}

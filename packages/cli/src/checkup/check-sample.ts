import { randomUUID } from "node:crypto";
import { MediabusError } from "@mediabus/client/index";
import type { MediaUnderstood } from "@mediabus/core/events/message-events";
import { packagePath } from "@mediabus/toolchain/package-path";
import { formatSeconds } from "../views/units.ts";
import { type Check, failure } from "./check.ts";
import { judgeResult } from "./judge-result.ts";
import { type Sample, samples } from "./samples.ts";
import type { Target } from "./stage.ts";
import { stalled } from "./stalled.ts";

export const doctorsSession = (): string => `mediabus-doctor:${randomUUID()}`;

/** Samples that stop at the same step make one check. */
export async function checkSamples(sessionKey: string, target: Target): Promise<Check[]> {
  const sent = await Promise.all(samples.map((sample) => checkSample(sample, sessionKey, target)));
  return sent.filter(({ step }, index) => sent.findIndex((first) => first.step === step) === index);
}

/** Sends one sample through. A check that fails is named after the step at which the sample stopped. */
async function checkSample(sample: Sample, sessionKey: string, target: Target): Promise<Check> {
  const start = performance.now();
  let messageId: string;
  try {
    ({ messageId } = await target.mediabus.upload(packagePath("packages/cli/sample", sample.file), { sessionKey }));
  } catch (error) {
    return { step: "upload", ...failure(error) };
  }
  try {
    const result = await freshResult(messageId, target);
    const took = formatSeconds((performance.now() - start) / 1000);
    return { step: sample.name, ...judgeResult(result, sample, took, target), messageId };
  } catch (error) {
    target.signal.throwIfAborted();
    return { ...(await whereItStopped(error, sample, messageId, target)), messageId };
  }
}

async function freshResult(messageId: string, { mediabus, timeoutSeconds, signal }: Target): Promise<MediaUnderstood> {
  const result = await mediabus.waitForResult(messageId, { timeoutSeconds, signal });
  if (!result.attachments[0]?.cached) return result;
  // A stored reading says nothing of the model or its key today.
  await mediabus.messages.retry(messageId);
  return mediabus.waitForResult(messageId, { timeoutSeconds, signal });
}

async function whereItStopped(error: unknown, sample: Sample, messageId: string, target: Target): Promise<Check> {
  if (!(error instanceof MediabusError)) return { step: "result", ...failure(error) };
  const message = await target.mediabus.messages.get(messageId).catch(() => undefined);
  if (message?.state === "rejected") return stalled("ingest", error.message, target);
  if (error.reason !== "timeout") return stalled("api", error.message, target);
  const within = `in ${target.timeoutSeconds} s`;
  if (!message) return stalled("ingest", `An upload did not become a message ${within}.`, target);
  return stalled(`${sample.kind}-worker`, `The ${sample.name} was queued, but not read ${within}.`, target);
}

import { openWatchQueue, type WatchQueue } from "../stack/watch-queue.ts";
import { type Check, failure, isDenied } from "./check.ts";
import { type Stage, stepSignal } from "./stage.ts";
import { stalled } from "./stalled.ts";

const resendMs = 10_000;

/** Whether a subscriber hears of a message. A result can be there to fetch while its event never leaves the outbox. */
export async function checkEvents(sessionKey: string, stage: Stage): Promise<Check> {
  const { region, busName } = stage.mediabus.coordinates ?? {};
  const step = "events";
  try {
    await using queue = await openWatchQueue({ region }, busName, sessionKey);
    if (await hearsOfMessage(queue, sessionKey, stage))
      return { step, outcome: "ok", found: `One came from ${busName}.` };
    return await stalled("outbox", `No event came from ${busName} in ${stage.timeoutSeconds} s.`, stage);
  } catch (error) {
    stage.signal.throwIfAborted();
    if (!isDenied(error)) return { step, ...failure(error) };
    return { step, ...failure(error, "To check events too, use a role with subscriberPolicy."), outcome: "warning" };
  }
}

/** A new rule can miss its first minute, so this keeps sending messages. They have no file, and cost no model's time. */
async function hearsOfMessage(queue: WatchQueue, sessionKey: string, stage: Stage): Promise<boolean> {
  for (const waiting = stepSignal(stage); !waiting.aborted; ) {
    await stage.mediabus.send({ sessionKey, attachments: [] });
    const round = AbortSignal.any([waiting, AbortSignal.timeout(resendMs)]);
    const event = await queue.receive(round).catch((error) => {
      if (!round.aborted) throw error;
    });
    if (event) return true;
  }
  stage.signal.throwIfAborted();
  return false;
}

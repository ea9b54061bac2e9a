import { subscriberPrefixOf } from "@mediabus/core/ids";
import { MediabusError } from "../error.ts";
import { subscribeTo } from "../subscribe.ts";
import type { SubscribeOptions, Subscription } from "../subscription.ts";
import type { AwsSettings } from "./coordinates.ts";

/** The most that SQS allows. */
const retentionSeconds = 14 * 86_400;
const description = "Made by mediabus's subscribe(). It feeds the queue of the same name.";

export function subscribe(settings: AwsSettings, busName: string | undefined, options: SubscribeOptions): Subscription {
  if (!busName) throw new MediabusError("badRequest", "To subscribe, give connect() a stage, or busName too.");
  return subscribeTo(async ({ name, types }) => {
    // Only a program that subscribes loads the SDKs of SQS and EventBridge.
    const { busQueue } = await import("./bus-queue.ts");
    return busQueue(settings, {
      name: subscriberPrefixOf(busName) + name,
      busName,
      description,
      retentionSeconds,
      types,
    });
  }, options);
}

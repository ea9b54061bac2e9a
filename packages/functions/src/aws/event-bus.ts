import { EventBridgeClient, PutEventsCommand } from "@aws-sdk/client-eventbridge";
import { type EventBus, eventSource } from "@mediabus/core/events/envelope";
import { clientOptions } from "./client-options.ts";
import { setting } from "./settings.ts";

const client = new EventBridgeClient(clientOptions);

export const bus: EventBus = {
  async publish(DetailType, Detail, key) {
    const entry = { EventBusName: setting("BUS_NAME"), Source: eventSource, DetailType, Detail };
    const { FailedEntryCount, Entries } = await client.send(new PutEventsCommand({ Entries: [entry] }));
    // EventBridge reports a refused entry inside a 200.
    if (FailedEntryCount) throw new Error(`EventBridge refused the event: ${Entries?.[0]?.ErrorCode}`);
    const queueUrl = setting("WEBHOOKS_QUEUE_URL");
    if (queueUrl) await (await import("../webhooks/queue-event.ts")).queueEvent(queueUrl, [DetailType, Detail, key]);
  },
};

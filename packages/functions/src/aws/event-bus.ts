import { EventBridgeClient, PutEventsCommand } from "@aws-sdk/client-eventbridge";
import { type EventBus, eventSource } from "@mediabus/core/events/envelope";
import { clientOptions } from "./client-options.ts";

export function eventBus(busName: string): EventBus {
  const client = new EventBridgeClient(clientOptions);
  return {
    async publish(detailType, detail) {
      const { FailedEntryCount, Entries } = await client.send(
        new PutEventsCommand({
          Entries: [{ EventBusName: busName, Source: eventSource, DetailType: detailType, Detail: detail }],
        }),
      );
      // EventBridge reports a refused entry inside a 200.
      if (FailedEntryCount) throw new Error(`EventBridge refused the event: ${Entries?.[0]?.ErrorCode}`);
    },
  };
}

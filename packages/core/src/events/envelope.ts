import * as z from "zod";

export const eventSource = "mediabus";

/** The fields that open every event's `detail`. */
export const envelope = {
  schemaVersion: z.literal(1),
  eventId: z.string().describe("The same on every repeat of this event."),
};

/** Where a message or a task came from, handed back so that a subscriber can answer there. */
export const Context = z.object({
  tenant: z.string().optional(),
  sessionKey: z.string().optional(),
  channel: z.string().optional(),
  chatType: z.string().optional(),
  metadata: z.record(z.string(), z.unknown()),
});
export type Context = z.infer<typeof Context>;

export interface EventBus {
  /** Resolves only once the bus has accepted the event. `detail` is JSON, which a message keeps at `key`. */
  publish(detailType: string, detail: string, key?: string): Promise<void>;
}

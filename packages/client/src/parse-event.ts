import { type DetailType, eventCatalog } from "@mediabus/core/events/catalog";
import { eventSource } from "@mediabus/core/events/envelope";
import { fromJson } from "@mediabus/core/text";
import * as z from "zod";
import { checked } from "./checked.ts";
import { MediabusError } from "./error.ts";

/** `Unknown` stands for a detail type that is newer than this package. */
export type MediabusEvent =
  | { [Type in DetailType]: { type: Type; detail: z.infer<(typeof eventCatalog)[Type]> } }[DetailType]
  | { type: "Unknown"; detailType: string; detail: { eventId: string } };

const BusEvent = z.object({ source: z.literal(eventSource), "detail-type": z.string(), detail: z.unknown() });
const AnyDetail = z.object({ eventId: z.string() });

/** Takes an EventBridge event, as a Lambda function gets it or as the JSON body of an SQS message. */
export function parseEvent(event: unknown): MediabusEvent {
  const { data } = BusEvent.safeParse(typeof event === "string" ? fromJson(event) : event);
  if (!data) {
    const advice = "Pass the whole EventBridge event, with its source and detail-type; from SQS, pass a record's body.";
    throw new MediabusError("badRequest", `This is not a mediabus event. ${advice}`);
  }
  const { "detail-type": type, detail } = data;
  if (!isKnown(type)) return { type: "Unknown", detailType: type, detail: checked(AnyDetail, detail, type) };
  return { type, detail: checked<unknown>(eventCatalog[type], detail, type) } as MediabusEvent;
}

function isKnown(type: string): type is DetailType {
  return Object.hasOwn(eventCatalog, type);
}

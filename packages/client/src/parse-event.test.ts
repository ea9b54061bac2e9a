import { expect, test } from "vitest";
import { parseEvent } from "./parse-event.ts";

const rejection = {
  schemaVersion: 1,
  eventId: "e1",
  messageId: "m1",
  run: 1,
  input: { uri: "s3://inbox/messages/a.json", key: "messages/a.json" },
  reason: "unreadable",
  message: "Not JSON.",
};
const onBus = (type, detail) => ({ id: "1", source: "mediabus", "detail-type": type, detail });

test("an event reads the same from Lambda and from an SQS body", () => {
  const event = onBus("Input Rejected", rejection);

  expect(parseEvent(event)).toEqual({ type: "Input Rejected", detail: rejection });
  expect(parseEvent(JSON.stringify(event))).toEqual(parseEvent(event));
});

test("fields and reasons that a newer stack adds are kept", () => {
  const newer = { ...rejection, reason: "quarantined", input: { ...rejection.input, etag: "x" }, hint: "new" };

  expect(parseEvent(onBus("Input Rejected", newer)).detail).toEqual(newer);
});

test.each(["Speech Synthesised", "constructor"])("the newer detail type %s is Unknown, and no error", (type) => {
  const detail = { eventId: "e2", voice: "x" };

  expect(parseEvent(onBus(type, detail))).toEqual({ type: "Unknown", detailType: type, detail });
});

test("a detail that lacks a field is refused, naming it", () => {
  expect(() => parseEvent(onBus("Input Rejected", { ...rejection, run: undefined }))).toThrow(/at run/);
});

test.each([rejection, { Records: [] }, { ...onBus("Object Created", {}), source: "aws.s3" }, null, "not JSON"])(
  "anything but a whole mediabus event is refused with what to pass: %j",
  (event) => {
    expect(() => parseEvent(event)).toThrow(/Pass the whole EventBridge event/);
  },
);

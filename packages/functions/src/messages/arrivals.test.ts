import { expect, test } from "vitest";
import { UploadsMessage } from "./arrivals.ts";

const notification = (object) => ({ Records: [{ eventName: "ObjectCreated:Put", s3: { object } }] });

test("a key is decoded once, as a form value", () => {
  const object = { key: "uploads/voice+note+%282%29%2B%C3%A9%2520.ogg", size: 1, versionId: "v" };
  expect(UploadsMessage.parse(notification(object))).toEqual([
    { formatVersion: 1, key: "uploads/voice note (2)+é%20.ogg", versionId: "v" },
  ]);
});

test("S3's test event is no upload", () => {
  expect(UploadsMessage.parse({ Service: "Amazon S3", Event: "s3:TestEvent" })).toEqual([]);
});

test("a key that ends in a slash is a folder marker only if it is empty", () => {
  const counts = [0, 5000].map((size) => UploadsMessage.parse(notification({ key: "uploads/a/", size })).length);
  expect(counts).toEqual([0, 1]);
});

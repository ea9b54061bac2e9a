import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messageEvents } from "@mediabus/core/events/message-events";
import { messageIdOf } from "@mediabus/core/ids";
import { JobRow } from "@mediabus/core/message/job-row";
import { Arrival, MessageRow } from "@mediabus/core/message/message-row";
import { JobTicket } from "@mediabus/core/message/services";
import { StoredReading } from "@mediabus/core/reading";
import { Memo } from "@mediabus/core/storage/memos";
import { expect, test } from "vitest";
import { memoryWorld } from "../support/memory-world.ts";

// These files are what the first format stored and published. They are never regenerated.
const read = (name) => JSON.parse(readFileSync(join(import.meta.dirname, `v1/messages/${name}.json`), "utf8"));
const [events, queued] = [read("events"), read("queue-messages")];

test.for([
  ["message rows", MessageRow, ["row-running", "row-sealed", "row-rejected"].map(read)],
  ["job rows", JobRow, read("jobs")],
  ["memos", Memo, read("memos")],
  ["a job on its queue", JobTicket, [queued.ticket]],
  ["a manifest that waits for its files", Arrival, [queued.arrival]],
  ...Object.entries(messageEvents).map(([type, schema]) => [type, schema, [events[type]]]),
])("%s: read whole", ([, schema, records]) => {
  // A kind was `capability`, and losses were sentences, of which these records have none.
  const today = JSON.stringify(records).replaceAll('"capability":', '"kind":').replaceAll('"warnings":[],', "");
  expect(records.map((record) => schema.parse(record))).toMatchObject(JSON.parse(today));
});

test("an upload keeps its id", () => {
  expect(messageIdOf("inbox", read("row-running").input.key, undefined)).toBe(read("row-running").messageId);
});

test("a message that was in flight is taken to the same end", async () => {
  const world = memoryWorld({});
  const { messages, jobs } = world.services;
  for (const [key, content] of Object.entries(read("objects"))) world.objects.set(key, content);
  await messages.swap(undefined, MessageRow.parse(read("row-running")));
  for (const job of read("jobs")) await jobs.swap(undefined, JobRow.parse(job));
  world.clock += 120_000;
  await world.sweep();

  const { eventId, body, context } = events["Media Understood"];
  expect(await world.drain()).toMatchObject({ eventId, body, context });
});

test("what was stored as a sentence is a loss, and a child's name gives its role", () => {
  const [job] = read("jobs");
  const file = { contentType: "video/mp4", bytes: 1 };
  const children = [
    { name: "screens", ...file },
    { name: "1", ...file, pages: { first: 1, last: 2 } },
  ];
  expect(JobRow.parse({ ...job, warnings: ["It is cut short."], children })).toMatchObject({
    losses: [{ code: "unspecified", advice: "It is cut short." }],
    children: [
      { role: "print", kind: "image" },
      { role: "part", kind: "document" },
    ],
  });

  const ocr = { engine: "tesseract", text: "TOTAL", lines: [] };
  expect(StoredReading.parse({ text: "A receipt.\n\nText in the image:\nTOTAL", ocr })).toEqual({
    text: "A receipt.",
    ocr,
  });

  const event = events["Media Understood"];
  const attachments = [{ ...event.attachments[0], partial: true }];
  const [partial] = messageEvents["Media Understood"].parse({ ...event, attachments }).attachments;
  expect(partial.losses).toMatchObject([{ code: "unspecified" }]);
});

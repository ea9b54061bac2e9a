import { kinds } from "@mediabus/core/kind";
import { invokeBedrock } from "./bedrock.ts";
import { deleteObjects, inbox, readObjects, results, writeObjects } from "./buckets.ts";
import { workerImage } from "./code.ts";
import { fleet, timeoutSeconds, workerMemoryMb } from "./fleet.ts";
import { defineConsumer } from "./function.ts";
import { readKeys } from "./keys.ts";
import { allow } from "./policy.ts";
import { deadLetters, downloads, jobQueues, sendTo, uploads } from "./queues.ts";
import { addCharges, changeRows, checkBudgets, deleteRows, jobs, memos, messages, query, slots } from "./tables.ts";

/** Whoever moves a message on may have to release its next job, or finish it. */
export const advanceMessages = [
  changeRows(messages, slots),
  query(slots),
  allow(["dynamodb:DeleteItem"], [slots.arn]),
  query(jobs),
  ...readObjects(results, "results", "work"),
  writeObjects(results, "results"),
  // Each function may delete where it may write, to take back what it wrote for a message that was erased meanwhile.
  deleteObjects(results, "results"),
  sendTo(...Object.values(jobQueues)),
];

defineConsumer(
  "ingest",
  { queue: uploads, batchSize: 10, concurrency: fleet.ingest },
  {
    description: "Turns each upload into a message, and queues its jobs",
    timeoutSeconds: timeoutSeconds.ingest,
    grants: [advanceMessages, readObjects(inbox, "uploads", "messages", "attachments"), sendTo(uploads, downloads)],
  },
);

defineConsumer(
  "download",
  { queue: downloads, batchSize: 10, concurrency: fleet.download },
  {
    description: "Does ingest's work for a manifest with URLs to fetch",
    timeoutSeconds: timeoutSeconds.download,
    // Ten messages, each with eight downloads of the default size under way.
    scratchMb: 10_240,
    grants: [
      advanceMessages,
      readObjects(inbox, "messages", "attachments", "urls"),
      deleteObjects(inbox, "urls"),
      sendTo(uploads),
    ],
  },
);

for (const kind of kinds) {
  defineConsumer(
    `${kind}-worker`,
    { queue: jobQueues[kind], batchSize: 1, concurrency: fleet[kind] },
    {
      description: `Turns ${kind} attachments into text`,
      code: workerImage,
      timeoutSeconds: timeoutSeconds.worker,
      memoryMb: workerMemoryMb,
      scratchMb: 10_240,
      keyUses: [kind],
      grants: [
        advanceMessages,
        changeRows(jobs, memos),
        deleteRows(jobs, memos),
        checkBudgets,
        addCharges,
        // A document's parts are ranges of the one file, so its worker has nothing to store between jobs.
        kind === "document" ? [] : [writeObjects(results, "work"), deleteObjects(results, "work")],
        readObjects(inbox, "uploads", "attachments"),
        readKeys(kind),
        invokeBedrock(kind),
      ],
    },
  );
}

defineConsumer(
  "dead-letter",
  { queue: deadLetters, batchSize: 10, concurrency: 2 },
  {
    description: "Ends in an event the work that kept failing",
    timeoutSeconds: timeoutSeconds.deadLetter,
    grants: [
      advanceMessages,
      changeRows(jobs),
      deleteRows(jobs),
      addCharges,
      readObjects(inbox, "uploads", "messages"),
      sendTo(uploads),
    ],
  },
);

import { type Kind, kinds } from "@mediabus/core/kind";
import { invokeBedrock } from "./bedrock.ts";
import { deleteObjects, readObjects, writeObjects } from "./buckets.ts";
import { timeoutSeconds } from "./fleet.ts";
import { defineConsumer, type Lambda } from "./function.ts";
import type { Statement } from "./policy.ts";
import { sendTo } from "./queues.ts";
import type { Stack } from "./stack.ts";
import { addCharges, changeRows, checkBudgets, deleteRows, query } from "./tables.ts";

/** The functions that take a message from its upload to its result, by name. */
export function defineUnderstanding(stack: Stack): Record<string, Lambda> & { "dead-letter": Lambda } {
  return {
    ingest: defineIngest(stack),
    download: defineDownload(stack),
    ...Object.fromEntries(kinds.map((kind) => [`${kind}-worker`, defineWorker(stack, kind)])),
    "dead-letter": defineDeadLetter(stack),
  };
}

/** Whoever moves a message on may have to release its next job, or finish it. */
export function advanceMessages({ messages, slots, jobs, results, jobQueues }: Stack): Statement[] {
  return [
    changeRows(messages, slots),
    query(slots),
    deleteRows(slots),
    query(jobs),
    ...readObjects(results, "results", "work"),
    writeObjects(results, "results"),
    // Each function may delete where it may write, to take back what it wrote for a message that was erased meanwhile.
    deleteObjects(results, "results"),
    sendTo(...Object.values(jobQueues)),
  ];
}

/** Private URLs and passwords come in objects of their own. A password waits under `work/` for its message's end. */
function takeSecrets({ inbox, results }: Stack): Statement[] {
  return [
    ...readObjects(inbox, "urls"),
    deleteObjects(inbox, "urls"),
    writeObjects(results, "work"),
    deleteObjects(results, "work"),
  ];
}

function defineIngest(stack: Stack): Lambda {
  const { inbox, uploads, downloads } = stack;
  return defineConsumer(stack, "ingest", {
    description: "Turns each upload into a message, and queues its jobs",
    queue: uploads,
    batchSize: 10,
    ...stack.fleet.ingest,
    timeoutSeconds: timeoutSeconds.ingest,
    grants: [
      advanceMessages(stack),
      readObjects(inbox, "uploads", "messages", "attachments"),
      takeSecrets(stack),
      sendTo(uploads, downloads),
    ],
  });
}

function defineDownload(stack: Stack): Lambda {
  const { inbox, uploads, downloads } = stack;
  return defineConsumer(stack, "download", {
    description: "Does ingest's work for a manifest with URLs to fetch",
    queue: downloads,
    batchSize: 10,
    ...stack.fleet.download,
    timeoutSeconds: timeoutSeconds.download,
    // Ten messages, each with eight downloads of the default size under way.
    scratchMb: 10_240,
    grants: [
      advanceMessages(stack),
      readObjects(inbox, "messages", "attachments"),
      takeSecrets(stack),
      sendTo(uploads),
    ],
  });
}

function defineWorker(stack: Stack, kind: Kind): Lambda {
  const { inbox, results, jobQueues, jobs, memos, usage } = stack;
  return defineConsumer(stack, `${kind}-worker`, {
    description: `Turns ${kind} attachments into text`,
    queue: jobQueues[kind],
    batchSize: 1,
    ...stack.fleet[kind],
    isWorker: true,
    timeoutSeconds: timeoutSeconds.worker,
    scratchMb: 10_240,
    keyUses: [kind],
    joinsVpc: true,
    grants: [
      advanceMessages(stack),
      changeRows(jobs, memos),
      deleteRows(jobs, memos),
      checkBudgets(usage),
      addCharges(usage),
      writeObjects(results, "work"),
      deleteObjects(results, "work"),
      readObjects(inbox, "uploads", "attachments"),
      stack.keys.read(kind),
      invokeBedrock(stack, kind),
    ],
  });
}

function defineDeadLetter(stack: Stack): Lambda {
  const { inbox, uploads, deadLetters, jobs, usage } = stack;
  return defineConsumer(stack, "dead-letter", {
    description: "Ends in an event the work that kept failing",
    queue: deadLetters,
    batchSize: 10,
    concurrency: 2,
    timeoutSeconds: timeoutSeconds.deadLetter,
    grants: [
      advanceMessages(stack),
      changeRows(jobs),
      deleteRows(jobs),
      addCharges(usage),
      readObjects(inbox, "uploads", "messages"),
      sendTo(uploads),
    ],
  });
}

import { Failure } from "@mediabus/core/failure";
import { ingest } from "@mediabus/core/intake/ingest";
import { runJob } from "@mediabus/core/job/run-job";
import { sweepMessage } from "@mediabus/core/job/sweep";
import { announceMessage } from "@mediabus/core/message/outbox";
import { catalog } from "@mediabus/runtime/catalog";
import { parseConfig } from "./config.ts";
import { memoryLedger } from "./memory-ledger.ts";
import { memoryTables } from "./memory-tables.ts";

/**
 * A stand-in for a media file: JSON that says what the engine is to find in it.
 * `parts` are the words of a recording's 100 s stretches; `frames` and `sound` are a video's halves;
 * `voices` are a recording's tracks, `ranges` a document's parts, and `print` the words that a picture or a video shows.
 * `size` is the number of bytes that it claims, and `fault` the reason why it cannot be opened.
 */
export const media = (kind, facts = {}) => JSON.stringify({ kind, ...facts }).padEnd(facts.bytes ?? 2000);

function printIn(_, { print }) {
  if (!print) throw new Failure("empty", "The picture has no text.");
  return { text: "", ocr: { engine: "test", text: print, lines: [] } };
}

/**
 * The core steps over stores in memory, for tests of rules and orderings that would be slow or out of reach on the
 * emulator. `read(entry, file)` plays the chain's entries, and `readPrint` OCR by itself. `around(name, work)` wraps every call to a store.
 */
export function memoryWorld({
  config = {},
  tenants = {},
  read = (_, file) => ({ text: file.words }),
  readPrint = printIn,
  around = (_, work) => work(),
}) {
  const world = {
    clock: Date.parse("2026-01-01"),
    deliveries: [],
    events: [],
    reads: [],
    listenings: [],
    messageIds: new Set(),
  };
  const objects = new Map();
  const memos = new Map();
  const guard = (store, methods) =>
    Object.fromEntries(
      Object.entries(methods).map(([name, method]) => [
        name,
        typeof method === "function" ? (...args) => around(`${store}.${name}`, async () => method(...args)) : method,
      ]),
    );
  const tables = memoryTables();
  const dueTimes = new WeakMap();
  const dueAt = (delivery) => dueTimes.get(delivery) ?? 0;
  function delayed(delivery, seconds) {
    if (seconds > 0) dueTimes.set(delivery, world.clock + seconds * 1000);
    return delivery;
  }
  const piece = (facts) => ({ path: media("piece", facts), contentType: "audio/wav", bytes: 2000 });

  const services = {
    config: parseConfig(JSON.stringify({ tenants, tools: { media: config } })).config,
    leaseSeconds: 30,
    now: () => world.clock,
    telemetry: { info() {}, warn() {}, attempt() {}, count() {} },
    messages: guard("messages", {
      get: tables.messages.get,
      swap(previous, next) {
        world.messageIds.add(next.messageId);
        return tables.messages.swap(previous, next);
      },
    }),
    jobs: guard("jobs", tables.jobs),
    ledger: guard("ledger", memoryLedger()),
    slots: guard("slots", tables.slots),
    memos: { get: async (key) => memos.get(key), put: async (memo) => void memos.set(memo.memoKey, memo) },
    results: {
      uriOf: (key) => key,
      ...guard("results", {
        put: (key, content) => objects.set(key, content),
        putFile: (key, file) => objects.set(key, file.path),
        getText: (key) => objects.get(key),
      }),
    },
    queues: guard("queues", {
      sendJobs: (messageId, jobs, delaySeconds = 0) =>
        world.deliveries.push(
          ...jobs.map(({ jobId, owner, group }) => delayed({ messageId, jobId, owner, group }, delaySeconds)),
        ),
      sendArrival: (arrival) => world.deliveries.push(arrival),
    }),
    bus: guard("bus", { publish: (detailType, json) => world.events.push({ detailType, json, ...JSON.parse(json) }) }),
    inbox: {
      bucket: "inbox",
      uriOf: (key) => key,
      versionsOf: async (key) => (objects.has(key) ? [{ writtenAt: 0, etag: key }] : []),
      async open(key) {
        const bytes = objects.has(key) && Buffer.from(objects.get(key));
        const range = async (start, end) => bytes.subarray(start, end);
        const size = key.startsWith("attachments/") && bytes && JSON.parse(String(bytes)).size;
        return bytes
          ? { location: { uri: key }, metadata: {}, writtenAt: 0, bytes: size || bytes.length, read: range }
          : undefined;
      },
    },
    classify: async (source) => ({
      contentType: "test/json",
      kind: JSON.parse(String(await source.read(0, source.bytes))).kind,
    }),
    async copyToDisk({ uri }) {
      if (!objects.has(uri)) throw new Failure("notFound", "Deleted.");
      return { path: objects.get(uri), sha256: objects.get(uri), async [Symbol.asyncDispose]() {} };
    },
    reader: {
      environment: async () => ({
        catalog,
        keyNames: new Set(["OPENAI_API_KEY", "GROQ_API_KEY", "GEMINI_API_KEY"]),
        clis: [],
      }),
      async open({ path }) {
        const file = JSON.parse(path);
        return {
          async inspect() {
            if (file.fault) throw new Failure(file.fault, "The file is at fault.");
            const durationSeconds = (file.parts?.length ?? 0.05) * 100;
            return { durationSeconds, losses: file.losses, voiceCount: file.voices?.length };
          },
          unpack: async () => ({ files: [] }),
          // A word's first letter says who speaks it.
          async tellSpeakers({ words, known, count }) {
            world.listenings.push({ words, known, count });
            if (world.speakersFault) throw new Failure(world.speakersFault, "It is missing.");
            return { speakers: words.map(({ text }) => text.charCodeAt(0)), names: {} };
          },
          planParts: async () => file.ranges ?? [],
          read(entry, _facts, onPause) {
            if (entry.settings?.caption === false) return around("ocr.read", async () => readPrint(entry, file));
            world.reads.push({
              model: entry.label,
              language: entry.language,
              languages: entry.languages,
              prompt: entry.prompt,
              sheet: entry.sheet,
              words: file.words,
            });
            return around("vendor.read", async () => read(entry, file, onPause));
          },
          split: async () =>
            file.voices?.map((facts, voice) => ({ ...piece(facts), startSeconds: 0, endSeconds: 5, voice })) ??
            file.parts.map((words, at) => ({
              ...piece({ words }),
              startSeconds: at * 100,
              endSeconds: at * 100 + 100,
            })),
          sampleFrames: async () => ({
            ...piece({ words: file.frames }),
            sheet: { of: "video", durationSeconds: 8, columns: 2, times: [0, 2, 4, 6] },
          }),
          extractSound: async () => file.sound && piece(file.sound),
          async [Symbol.asyncDispose]() {},
        };
      },
    },
  };

  return Object.assign(world, {
    services,
    objects,
    row: (messageId) => tables.messages.get(messageId),
    /** Puts files and a manifest that names them into the inbox. */
    send(files, fields = {}) {
      const key = `messages/${objects.size}`;
      const MediaPaths = files.map((_, index) => `attachments/${objects.size}-${index}`);
      for (const [index, path] of MediaPaths.entries()) objects.set(path, files[index]);
      objects.set(key, JSON.stringify({ MediaPaths, ...fields }));
      world.deliveries.push({ formatVersion: 1, key });
    },
    deliver: (delivery, endsAt = Infinity) =>
      delivery.key ? ingest(delivery, services) : runJob(delivery, { endsAt, async hide() {} }, services),
    async sweep() {
      for (const messageId of world.messageIds) await sweepMessage(messageId, services);
    },
    /** Runs everything that is queued, in order and each at its time, then the outbox. Gives the newest event. */
    async drain() {
      while (world.deliveries.length > 0) {
        const next = world.deliveries
          .sort((a, b) => Math.max(dueAt(a), world.clock) - Math.max(dueAt(b), world.clock))
          .shift();
        world.clock = Math.max(world.clock, dueAt(next));
        await world.deliver(next);
      }
      for (const messageId of world.messageIds) await announceMessage(await world.row(messageId), services);
      return world.events.at(-1);
    },
    understand(files, fields) {
      world.send(files, fields);
      return world.drain();
    },
  });
}

import { createHash, randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { MessagePlan, MessageSummary } from "@mediabus/core/api/message-operations";
import { engineSettingsOf } from "@mediabus/core/catalog";
import type { Config } from "@mediabus/core/config";
import { MediaUnderstood } from "@mediabus/core/events/message-events";
import type { Location } from "@mediabus/core/files";
import { stableId } from "@mediabus/core/ids";
import { fetchedAttachment, storedAttachment } from "@mediabus/core/intake/attachments";
import type { AttachmentServices } from "@mediabus/core/intake/inbox";
import { describePlan, type UnplannedContent } from "@mediabus/core/intake/plan";
import { startMessage } from "@mediabus/core/intake/start";
import { runJob } from "@mediabus/core/job/run-job";
import type { LocalCopy, WorkerServices } from "@mediabus/core/job/services";
import { keysSetIn } from "@mediabus/core/keys";
import { newMessage } from "@mediabus/core/message/lifecycle";
import { memoryTables } from "@mediabus/core/message/memory-tables";
import type { MessageOptions } from "@mediabus/core/message/options";
import { countMessage } from "@mediabus/core/message/tally";
import { requireText } from "@mediabus/core/storage/results";
import type { Tools } from "@mediabus/core/tools";
import { fileSource } from "@mediabus/media/file-source";
import { detectClis } from "@mediabus/providers/cli/detect";
import { attachmentAccess } from "../attachments.ts";
import { catalog } from "../catalog.ts";
import { isUrl } from "../inputs.ts";
import { createMediaReader } from "../media-reader.ts";
import { createScratch } from "../scratch.ts";
import { toolPaths } from "../tools.ts";
import { processLedger } from "./ledger.ts";
import { processMemos } from "./memos.ts";
import { memoryQueues } from "./queues.ts";
import { diskResults } from "./results.ts";

interface LocalMessage {
  /** Files, or http and https URLs. */
  paths: string[];
  caption?: string;
  sessionKey?: string;
  channel?: string;
  chatType?: string;
  activeModel?: string;
  options?: MessageOptions;
  config: Config;
  env: NodeJS.ProcessEnv;
  warn(message: string): void;
}

/** Runs one message through the same steps as the cloud does, with its tables and queues in memory. */
export async function understandFiles(
  message: LocalMessage & { tools: Tools; onProgress?(jobs: MessageSummary["progress"]): void },
): Promise<MediaUnderstood> {
  const { tools, env, warn, onProgress } = message;
  const messageId = stableId(randomUUID());
  const startedAt = Date.now();
  await using scratch = await createScratch(env);
  const files = await attachmentServices(message, scratch.path);
  const queues = memoryQueues(async (job) => {
    await runJob(job, { endsAt: Infinity, hide: async () => {} }, services);
    const { jobCount = 0, openJobs = [] } = (await services.messages.get(messageId)) ?? {};
    if (openJobs.length > 0) onProgress?.({ done: jobCount - openJobs.length, total: jobCount });
  });
  const services: WorkerServices = {
    ...files,
    ...memoryTables(),
    queues,
    ledger: processLedger,
    memos: processMemos(files.results),
    reader: createMediaReader({ tools, keys: async () => env, env, warn }),
    copyToDisk: fileInPlace,
    telemetry: { info() {}, warn: (text) => warn(text), attempt() {}, count() {} },
    // No other process can take a job over.
    leaseSeconds: 3600,
    now: Date.now,
  };

  const content = await contentOf(message, messageId, files);
  const uri = content.attachments[0]?.uri ?? "";
  const input = { uri, key: basename(uri.startsWith("file:") ? fileURLToPath(uri) : uri) };
  await startMessage(newMessage(messageId, input, { ...services, now: () => startedAt }), undefined, content, services);
  await queues.drained();
  const row = await services.messages.get(messageId);
  if (!row?.resultKey) throw new Error("The message's jobs have all ended, yet it has no result");
  await countMessage(row, processLedger);
  const result = MediaUnderstood.parse(JSON.parse(await requireText(services.results, row.resultKey)));
  // The caller has the whole of it, and no copy is kept.
  return { ...result, resultUri: "" };
}

export async function planFiles(message: LocalMessage): Promise<MessagePlan> {
  const { config, env } = message;
  await using scratch = await createScratch(env);
  const content = await contentOf(message, stableId(randomUUID()), await attachmentServices(message, scratch.path));
  const clis = await detectClis(env, await toolPaths(engineSettingsOf(config, catalog)));
  return describePlan(content, config, { catalog, keyNames: keysSetIn(env), clis });
}

async function attachmentServices({ config, env }: LocalMessage, scratch: string): Promise<AttachmentServices> {
  return {
    config,
    results: await diskResults(scratch, config.retentionDays),
    ...attachmentAccess(config.media.urls, env, Date.now() + config.media.deadlineSeconds * 1000),
  };
}

async function contentOf(
  { paths, caption, sessionKey, channel, chatType, activeModel, options }: LocalMessage,
  messageId: string,
  services: AttachmentServices,
): Promise<UnplannedContent> {
  const context = { sessionKey, channel, chatType, metadata: {} };
  const attachments = await Promise.all(
    paths.map(async (path, index) => {
      if (isUrl(path)) return fetchedAttachment({ index }, path, { messageId, context }, services);
      const file = { ...(await fileSource(path)), location: { uri: pathToFileURL(path).href } };
      return storedAttachment({ index }, file, services);
    }),
  );
  return { caption, context, activeModel, options, attachments };
}

async function fileInPlace({ uri }: Location): Promise<LocalCopy> {
  const path = fileURLToPath(uri);
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return { path, sha256: hash.digest("hex"), [Symbol.asyncDispose]: async () => {} };
}

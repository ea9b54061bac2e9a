import { createHash, randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { MessagePlan, MessageSummary } from "@mediabus/core/api/message-operations";
import { eraseFolder } from "@mediabus/core/erase/stores";
import { MediaUnderstood } from "@mediabus/core/events/message-events";
import { Failure } from "@mediabus/core/failure";
import { stableId } from "@mediabus/core/ids";
import { fetchedAttachment, storedAttachment } from "@mediabus/core/intake/attachments";
import { describePlan, type UnplannedContent } from "@mediabus/core/intake/plan";
import { startMessage } from "@mediabus/core/intake/start";
import type { LocalCopy } from "@mediabus/core/job/services";
import { newMessage } from "@mediabus/core/message/lifecycle";
import { isActive, resultsFolder } from "@mediabus/core/message/message-row";
import type { MessageOptions } from "@mediabus/core/message/options";
import { requireText } from "@mediabus/core/storage/results";
import { fileSource } from "@mediabus/media/file-source";
import { attachmentAccess } from "../attachments.ts";
import { isUrl } from "../inputs.ts";
import { runMessages } from "../runner/messages.ts";
import { openReaders, type ToolSource } from "../runner/readers.ts";
import { keepSweeping, type Setting } from "../runner/setting.ts";
import type { Store } from "../runner/store.ts";
import { idOfJob, jobTableOf } from "../runner/tables.ts";
import { type Here, settingOf } from "./setting.ts";
import { withSubtitlesIn } from "./subtitles.ts";

/** An MCP server lives for long, so it can reuse only the readings of its latest messages. */
const rememberedMessages = 50;

export interface LocalMessage {
  /** Files, or http and https URLs. */
  paths: string[];
  caption?: string;
  sessionKey?: string;
  channel?: string;
  chatType?: string;
  activeModel?: string;
  options?: MessageOptions;
}

interface Extras {
  /** An existing folder for subtitles. Nothing else of a message stays on disk, so its `resultUri` is empty. */
  subtitlesFolder?: string;
  onProgress?(jobs: MessageSummary["progress"]): void;
}

export interface LocalRunner {
  understand(message: LocalMessage, extras?: Extras): Promise<MediaUnderstood>;
  plan(message: LocalMessage): Promise<MessagePlan>;
}

/** The runner with no listener and no folder. It reads files where they lie. */
export async function openLocalRunner(here: Here, tools: ToolSource): Promise<LocalRunner> {
  const setting = settingOf(here);
  const { store, config, telemetry } = setting;
  const copyToDisk: Store["copyToDisk"] = (location) =>
    location.uri.startsWith("file:") ? usersFile(fileURLToPath(location.uri)) : store.copyToDisk(location);
  const { services, sweep } = runMessages(
    { ...setting, store: { ...store, copyToDisk } },
    await openReaders(setting, tools),
  );
  const remembered: string[] = [];

  async function asMessage<Value>(work: (messageId: string) => Promise<Value>): Promise<Value> {
    const messageId = stableId(randomUUID());
    try {
      return await work(messageId);
    } finally {
      await eraseFolder(`${resultsFolder(messageId)}/fetched`, store.eraser);
      remembered.push(messageId);
      for (const old of remembered.splice(0, remembered.length - rememberedMessages)) await forget(old, store);
    }
  }

  return {
    plan: (message) =>
      asMessage(async (messageId) =>
        describePlan(await contentOf(message, messageId, setting), config, await services.reader.environment()),
      ),
    understand: (message, { subtitlesFolder, onProgress } = {}) =>
      asMessage(async (messageId) => {
        const startedAt = Date.now();
        const content = await contentOf(message, messageId, setting);
        const uri = content.attachments[0]?.uri ?? "";
        const input = { uri, key: basename(uri.startsWith("file:") ? fileURLToPath(uri) : uri) };
        const draft = newMessage(messageId, input, { ...services, now: () => startedAt });
        using _sweeper = keepSweeping(telemetry, sweep);
        await startMessage(draft, undefined, content, services);
        const result = await resultOf(messageId, store, onProgress);
        const attachments = result.attachments.map((each) => withSubtitlesIn(subtitlesFolder, each, store.objects));
        return { ...result, resultUri: "", attachments: await Promise.all(attachments) };
      }),
  };
}

async function contentOf(
  { paths, caption, sessionKey, channel, chatType, activeModel, options }: LocalMessage,
  messageId: string,
  { store, config, env }: Setting,
): Promise<UnplannedContent> {
  const access = attachmentAccess(config.media.urls, env, Date.now() + config.media.deadlineSeconds * 1000);
  const services = { config, results: store.results, ...access };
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

async function resultOf(messageId: string, store: Store, onProgress: Extras["onProgress"]): Promise<MediaUnderstood> {
  let row = store.tables.messages.get(messageId);
  while (row && isActive(row)) {
    const done = row.jobCount - row.openJobs.length;
    if (done > 0) onProgress?.({ done, total: row.jobCount });
    await store.nextChange(messageId);
    row = store.tables.messages.get(messageId);
  }
  if (!row?.resultKey) throw new Error("The message has ended, yet it has no result");
  return MediaUnderstood.parse(JSON.parse(await requireText(store.results, row.resultKey)));
}

async function usersFile(path: string): Promise<LocalCopy> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Failure("notFound", `The file could no longer be opened when its turn came (${code}).`);
  });
  return { path, sha256: hash.digest("hex"), [Symbol.asyncDispose]: async () => {} };
}

async function forget(messageId: string, { tables, eraser }: Store): Promise<void> {
  for (const job of await jobTableOf(tables).list(messageId)) {
    if (job.memoKey) tables.memos.delete(job.memoKey);
    tables.jobs.delete(idOfJob(job));
  }
  tables.messages.delete(messageId);
  await eraseFolder(resultsFolder(messageId), eraser);
}

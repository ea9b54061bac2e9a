import { engineOf } from "@mediabus/core/catalog";
import type { Entry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import type { MessageFacts, OpenMedia, OpenOptions } from "@mediabus/core/job/reader";
import type { Kind } from "@mediabus/core/kind";
import type { Reading } from "@mediabus/core/reading";
import type { Tools } from "@mediabus/core/tools";
import { deadlineVerdict } from "@mediabus/core/verdict";
import type { PartsPlan } from "@mediabus/engines/engine";
import { withoutBrokenWords } from "@mediabus/media/audio/broken-words";
import { splitAudio } from "@mediabus/media/audio/split";
import { type EngineContext, mediaFileOf, type Pace } from "@mediabus/media/media-file";
import { sampleFrames } from "@mediabus/media/video/frames";
import { extractSound } from "@mediabus/media/video/sound";
import type { ProviderContext } from "@mediabus/providers/adapter";
import { readWithCli } from "@mediabus/providers/cli/read-with-cli";
import { readWithProvider } from "@mediabus/providers/read-with-provider";
import { catalog } from "./catalog.ts";
import { startClock, type TimeLimit } from "./pace.ts";
import { createScratch } from "./scratch.ts";
import { withLanguage } from "./text-language.ts";
import { tidy } from "./tidy.ts";

/** For each piece of work on a file that belongs to no entry: inspecting, splitting, taking frames or sound. */
const decodingLimit = { seconds: 300 };

/** What outlasts a file. */
export type Resources = Pick<ProviderContext, "keys" | "env" | "http"> & { tools: Tools };

type Work<Value> = (workspace: ProviderContext["workspace"], pace: Pace) => Promise<Value>;

export async function openMedia(
  file: LocalFile,
  kind: Kind,
  resources: Resources,
  options: OpenOptions = {},
): Promise<OpenMedia> {
  const scratch = await createScratch(resources.env);
  const source = mediaFileOf(file, kind, options);
  const { owner, password, deadlineInMs = Infinity, workerEndsInMs = Infinity } = options;
  const [deadlineAt, workerEndsAt] = [performance.now() + deadlineInMs, performance.now() + workerEndsInMs];

  async function within<Value>(limit: TimeLimit, advice: string, work: Work<Value>, isPaid = false): Promise<Value> {
    options.signal?.throwIfAborted();
    const stop = isPaid ? undefined : options.signal;
    using clock = startClock({ ...limit, endsAt: Math.min(deadlineAt, limit.endsAt ?? Infinity) });
    const { pace, timeUp } = clock;
    const signal = stop ? AbortSignal.any([timeUp, stop]) : timeUp;
    try {
      const value = await work({ tools: resources.tools, directory: scratch.path, signal }, pace);
      // Ctrl-C reaches our programs too, and what they make of it must not be stored as the file's fault.
      stop?.throwIfAborted();
      return value;
    } catch (error) {
      options.signal?.throwIfAborted();
      // A vendor's own reason says more, as when the time ran out in the wait that it asked for.
      const isOfTime =
        error instanceof Failure ? error.reason === "timeout" : signal.aborted || error === pace.wrapUp.reason;
      if (!isOfTime || !pace.wrapUp.aborted) throw error;
      const lack = limit.isForStalls ? "progress" : "result";
      const cause = (): Failure => {
        if (!clock.isAtEnd()) return new Failure("timeout", `No ${lack} within ${limit.seconds} s. ${advice}`);
        if (deadlineAt <= (limit.endsAt ?? Infinity)) return new Failure("deadline", deadlineVerdict.message);
        return new Failure("timeout", "The worker's time ran out before anything was read.");
      };
      throw Object.assign(cause(), error instanceof Failure && { model: error.model });
    }
  }

  /** No next entry stands behind this work, so a killed ffmpeg gets one more try. */
  const decoding = <Value>(work: Work<Value>): Promise<Value> =>
    within(decodingLimit, "The file is too slow to decode: send a smaller one.", (workspace, pace) =>
      work(workspace, pace).catch((error) => {
        if (error instanceof Failure && error.reason === "crashed") return work(workspace, pace);
        throw error;
      }),
    );

  const limitOf = (entry: Entry): TimeLimit =>
    entry.type === "engine"
      ? { seconds: entry.timeoutSeconds, isForStalls: entry.isTimeoutForStalls, endsAt: workerEndsAt }
      : { seconds: entry.timeoutSeconds };

  let planned: { entry: Entry; plan?: PartsPlan } | undefined;

  async function readWith(
    entry: Entry,
    facts: MessageFacts,
    context: ProviderContext & EngineContext,
  ): Promise<Reading> {
    if (entry.type === "provider") return readWithProvider(entry, context);
    if (entry.type === "cli") return readWithCli(entry, facts, context);
    const readWhole = planned?.entry === entry ? planned.plan?.readWhole : undefined;
    return readWhole ? readWhole(context) : engineOf(entry.id, catalog).read(entry, context);
  }

  return {
    inspect: () => decoding(source.inspect),
    read: (entry, facts, onPause) =>
      within(
        limitOf(entry),
        "Raise timeoutSeconds if this recurs.",
        async (workspace, pace) => {
          const http: Resources["http"] = { send: (request) => resources.http.send({ ...request, onPause }) };
          const reading = await readWith(entry, facts, {
            ...resources,
            source,
            workspace,
            pace,
            owner,
            password,
            http,
          });
          if (kind !== "audio") return tidy(reading);
          return tidy(await withLanguage(withoutBrokenWords(reading, await source.speech(workspace)), entry));
        },
        entry.type === "provider" || Boolean(entry.isPaid),
      ),
    planParts: (entry) =>
      decoding(async (workspace, pace) => {
        if (entry.type !== "engine") return [];
        const plan = await engineOf(entry.id, catalog).planParts?.(entry, { source, workspace, pace, owner, password });
        planned = { entry, plan };
        return plan?.ranges ?? [];
      }),
    unpack: (entry) =>
      within(limitOf(entry), "Raise timeoutSeconds if this recurs.", async (workspace, pace) => {
        const contents = await engineOf(entry.id, catalog).unpack?.(entry, {
          source,
          workspace,
          pace,
          owner,
          password,
        });
        return contents ?? { files: [] };
      }),
    tellSpeakers: (question) =>
      within({ seconds: 60, isForStalls: true, endsAt: workerEndsAt }, "Try again.", async (workspace, pace) => {
        const { readSpeakers } = await import("@mediabus/engines/speakers/read");
        return readSpeakers(question, { source, workspace, pace });
      }),
    split: (seconds) => decoding(async (workspace) => splitAudio(await source.voices(workspace), seconds, workspace)),
    sampleFrames: () => decoding(async (workspace) => sampleFrames(await source.video(workspace), workspace)),
    extractSound: () => decoding(async (workspace) => extractSound(await source.video(workspace), workspace)),
    [Symbol.asyncDispose]: scratch[Symbol.asyncDispose],
  };
}

import { MediabusError } from "@mediabus/client/error";
import type { Mediabus } from "@mediabus/client/mediabus";
import type { MusicRequest as Order } from "@mediabus/client/music-calls";
import type { MusicTask } from "@mediabus/core/events/music-task";
import { connectUntil, fileOf } from "./connection.ts";
import { anyModel, type Host, type MusicAnswer, type MusicRequest } from "./host.ts";

const defaultTimeoutMs = 300_000;
const cancelTimeoutMs = 10_000;
const downloadTimeoutMs = 120_000;

/** Runs one task to its end. It has no session, since OpenClaw keeps its own tasks and guards them itself. */
export async function makeMusic(request: MusicRequest, { pluginConfig }: Host): Promise<MusicAnswer> {
  const { timeoutMs = defaultTimeoutMs } = request;
  const connectFor = (ms: number): Promise<Mediabus> => connectUntil(AbortSignal.timeout(ms), pluginConfig);
  const cancel = async ({ taskId }: MusicTask) => (await connectFor(cancelTimeoutMs)).tasks.cancel(taskId);
  const timeout = AbortSignal.timeout(timeoutMs);
  let task: MusicTask | undefined;
  try {
    const mediabus = await connectUntil(timeout, pluginConfig);
    const onStart = (started: MusicTask): void => {
      task = started;
    };
    task = (await mediabus.music.generate(await orderOf(request, mediabus), {}, { onStart })).details;
  } catch (error) {
    // Nobody would collect its track, so no further provider should be paid. It may also have just succeeded.
    task &&= await cancel(task).catch(() => undefined);
    if (task?.state !== "succeeded") throw timeout.aborted ? timedOut(timeoutMs) : error;
  }
  const { state, error, taskId } = task;
  if (state !== "succeeded") {
    throw new MediabusError(error?.reason ?? state, error?.message ?? `Task ${taskId} made no track.`);
  }
  // A track that has been paid for is worth more time.
  return answerOf(task, request, await connectFor(downloadTimeoutMs));
}

function timedOut(timeoutMs: number): Error {
  const advice = "Raise OpenClaw's agents.defaults.mediaModels.music.timeoutMs.";
  return new MediabusError("timeout", `mediabus had no track after ${timeoutMs / 1000} s. ${advice}`);
}

async function orderOf(request: MusicRequest, mediabus: Mediabus): Promise<Order> {
  const { model, prompt, lyrics, instrumental, durationSeconds, format, inputImages = [] } = request;
  const images = await Promise.all(
    inputImages.map(({ buffer, fileName, url = "" }) =>
      buffer ? mediabus.storeAttachment(fileOf({ buffer, fileName })) : url,
    ),
  );
  const hints = { lyrics, instrumental, durationSeconds, format };
  return { model: model === anyModel ? undefined : model, prompt, images, ...hints };
}

async function answerOf(task: MusicTask, request: MusicRequest, mediabus: Mediabus): Promise<MusicAnswer> {
  const { taskId, model, lyrics, warnings, ignoredOverrides, applied } = task;
  const tracks = task.tracks.map(async ({ uri, bytes, contentType, filename }) => {
    const buffer = Buffer.from(await mediabus.read(uri));
    if (buffer.length === bytes) return { buffer, mimeType: contentType, fileName: filename };
    throw new MediabusError("badResponse", `A track of task ${taskId} did not arrive whole.`);
  });
  // Without this, OpenClaw would report the length that was asked for as the track's own.
  const normalizedDurationSeconds =
    request.durationSeconds && (applied.durationSeconds ?? task.tracks[0]?.durationSeconds);
  return {
    tracks: await Promise.all(tracks),
    model,
    lyrics: lyrics ? [lyrics] : undefined,
    metadata: { taskId, warnings, ignoredOverrides, normalizedDurationSeconds },
  };
}

import { isActive } from "@mediabus/core/events/music-task";
import { LinkedTask } from "@mediabus/core/http/shapes";
import { anyModel, type Host, type MusicAnswer, type MusicRequest } from "./host.ts";
import { failure, longPoll, Server } from "./server.ts";

const defaultTimeoutMs = 300_000;
const cancelTimeoutMs = 10_000;
const downloadTimeoutMs = 120_000;

/** Runs one task to its end. It has no session, since OpenClaw keeps its own tasks and guards them itself. */
export async function makeMusic(request: MusicRequest, { pluginConfig }: Host): Promise<MusicAnswer> {
  const { timeoutMs = defaultTimeoutMs } = request;
  const serverFor = (ms: number): Server => new Server(pluginConfig, AbortSignal.timeout(ms));
  const timeout = AbortSignal.timeout(timeoutMs);
  const server = new Server(pluginConfig, timeout);
  let task: LinkedTask | undefined;
  try {
    task = await server.post("/v1/music", await orderOf(request, server), LinkedTask);
    while (isActive(task)) task = await server.get(`/v1/music/${task.taskId}?${longPoll}`, LinkedTask);
  } catch (error) {
    // Nobody would collect its track, so no further provider should be paid. It may also have just succeeded.
    const cancelling = task && serverFor(cancelTimeoutMs).post(`/v1/music/${task.taskId}/cancel`, {}, LinkedTask);
    task = await cancelling?.catch(() => undefined);
    if (task?.state !== "succeeded") throw timeout.aborted ? timedOut(timeoutMs) : error;
  }
  if (task.state !== "succeeded") {
    throw failure(task.error?.reason ?? task.state, task.error?.message ?? `Task ${task.taskId} made no track.`);
  }
  // A track that has been paid for is worth more time.
  return answerOf(task, request, serverFor(downloadTimeoutMs));
}

function timedOut(timeoutMs: number): Error {
  const advice = "Raise OpenClaw's agents.defaults.mediaModels.music.timeoutMs.";
  return failure("timeout", `mediabus had no track after ${timeoutMs / 1000} s. ${advice}`);
}

async function orderOf(request: MusicRequest, server: Server): Promise<object> {
  const { model, prompt, lyrics, instrumental, durationSeconds, format, inputImages = [] } = request;
  const images = await Promise.all(
    inputImages.map(({ buffer, fileName, url }) => (buffer ? server.upload({ buffer, fileName }) : url)),
  );
  return {
    model: model === anyModel ? undefined : model,
    prompt,
    lyrics,
    instrumental,
    durationSeconds,
    format,
    images,
  };
}

async function answerOf(task: LinkedTask, request: MusicRequest, server: Server): Promise<MusicAnswer> {
  const { taskId, model, lyrics, warnings, ignoredOverrides, applied } = task;
  const tracks = task.tracks.map(async ({ url, bytes, contentType, filename }) => {
    const buffer = await server.download(url);
    if (buffer.length !== bytes) throw failure("badResponse", `A track of task ${taskId} did not arrive whole.`);
    return { buffer, mimeType: contentType, fileName: filename };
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

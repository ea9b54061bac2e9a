import { pluginsIn } from "../catalog.ts";
import { Failure, reasons } from "../failure.ts";
import { revise } from "../storage/table.ts";
import { strictJson } from "../text.ts";
import type { MusicCallContext } from "./arguments.ts";
import { type MusicSetup, pluginAdvice } from "./candidates.ts";
import { planCandidates } from "./plan.ts";
import { type Candidate, type MusicRequest, scheduled, type TaskRow } from "./task-row.ts";
import { errorOf, turnedToNext } from "./transitions.ts";

/** On top of the candidates' timeouts: for queueing, retried steps and leases. */
export const deadlineSlackMs = 15 * 60_000;

/** Throws a `Failure` if no candidate could serve the request. */
export function newTask(
  taskId: string,
  request: MusicRequest,
  context: Partial<MusicCallContext>,
  setup: MusicSetup & { now(): number },
): TaskRow {
  const candidates = planCandidates(request, setup);
  if (candidates.every(({ skip }) => skip)) throw whyNoneCan(candidates, setup);
  const now = setup.now();
  const expiry = now + setup.config.retentionDays * 86_400_000;
  const workMs = candidates.reduce((sum, { settings }) => sum + (settings?.applied.timeoutMs ?? 0), 0);
  const task = revise<TaskRow>({
    formatVersion: 1,
    taskId,
    state: "queued",
    tenant: context.tenant,
    sessionKey: context.sessionKey,
    context: { ...context, metadata: strictJson(context.metadata ?? {}) },
    request,
    candidates,
    model: "",
    applied: {},
    warnings: [],
    ignoredOverrides: [],
    normalization: {},
    attempts: [],
    tracks: [],
    owed: [{ type: "execution", id: taskId }],
    deliveryRequests: [],
    createdAt: new Date(now).toISOString(),
    // A candidate may be tried twice.
    deadlineAt: new Date(now + 2 * workMs + deadlineSlackMs).toISOString(),
    expiresAt: new Date(expiry).toISOString(),
    ttl: Math.ceil(expiry / 1000),
  });
  return scheduled(turnedToNext(task, setup), now);
}

function whyNoneCan(candidates: Candidate[], { config, catalog }: MusicSetup): Failure {
  const reason = reasons.find((known) => known === candidates[0]?.skip?.reason);
  if (reason) {
    const { message } = errorOf(candidates.map(({ model, skip }) => ({ model, outcome: "skipped", ...skip })));
    return new Failure(reason, `No music model can take this request.\n${message}`);
  }
  const keyNames = catalog.vendors.flatMap(({ music, keyNames }) => (music && !music.plugin ? keyNames[0] : []));
  const plugins = pluginsIn(catalog).map(([id, plugin]) => pluginAdvice(id, plugin));
  const advice = config.music.autoFallback
    ? `Set ${[keyNames.join(", "), ...plugins].join(" or ")}.`
    : "Pass a model or set agents.defaults.musicGenerationModel, since mediaGenerationAutoProviderFallback is false.";
  return new Failure("noModel", `No music model is set up. ${advice}`);
}

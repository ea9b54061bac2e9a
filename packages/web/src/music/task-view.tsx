import type { LinkedTask } from "@mediabus/core/http/shapes";
import type { VNode } from "preact";
import { goTo, hrefOf } from "../address.ts";
import { download, linkedFile } from "../api/linked-file.ts";
import { eraseWhole, operate } from "../api/routes.ts";
import { moment, size } from "../format.ts";
import { useAction } from "../hooks/use-action.ts";
import { useLoaded } from "../hooks/use-loaded.ts";
import type { Kept } from "../kept.ts";
import { isAtWork, untilEnded } from "../message/status.ts";
import { Attempts } from "../parts/attempts.tsx";
import { Badge } from "../parts/badge.tsx";
import { CopyButton } from "../parts/copy-button.tsx";
import { EraseButton } from "../parts/erase-button.tsx";
import { Icon, Tile } from "../parts/icon.tsx";
import { ErrorNotice, Notice, Sentence } from "../parts/notice.tsx";
import { Working } from "../parts/progress.tsx";
import { SessionLink } from "../parts/session-link.tsx";
import { OnceLoaded } from "../parts/states.tsx";
import { Title } from "../parts/title.tsx";
import { Player } from "../reading/player.tsx";
import { usePlayback } from "../reading/use-playback.ts";
import { taskStatusOf } from "./status.ts";

export function TaskView({ id, kept }: { id: string; kept: Kept }): VNode {
  const loaded = useLoaded((load) => operate("get_task", { taskId: id }, load), [id], untilEnded(id));
  const cancel = useAction();

  function draftAgain({ request, prompt, context }: LinkedTask): void {
    if (request) kept.musicDraft = { ...request, prompt, sessionKey: context.sessionKey };
  }

  return (
    <OnceLoaded loaded={loaded} noun="task">
      {(task) => (
        <>
          <div class="heading">
            <div class="grow">
              <Title text="Music task" />
              <div class="row muted small-print">
                <span class="row" role="status">
                  <Badge {...taskStatusOf(task)} />
                </span>
                <time dateTime={task.createdAt}>{moment(task.createdAt)}</time>
                <SessionLink sessionKey={task.context.sessionKey} />
              </div>
            </div>
            <div class="row">
              {isAtWork(task) ? (
                <button
                  type="button"
                  class="button"
                  onClick={() => cancel.run(() => operate("cancel_task", { taskId: id }).then(loaded.reload))}
                >
                  <Icon name={cancel.isBusy ? "busy" : "close"} />
                  Cancel
                </button>
              ) : (
                <a class="button" href={hrefOf({ view: "music" })} onClick={() => draftAgain(task)}>
                  <Icon name={task.request ? "retry" : "music"} />
                  {task.request ? "Try again" : "Make another"}
                </a>
              )}
              <EraseButton
                label="Erase"
                question="Erase this task?"
                consequence="Its prompt, lyrics and tracks are removed."
                erase={() => eraseWhole({ taskId: id }).then(() => goTo({ view: "history" }))}
              />
            </div>
          </div>
          {isAtWork(task) && <ErrorNotice error={cancel.error} />}
          <blockquote class="caption" dir="auto">
            {task.prompt}
          </blockquote>
          <Outcome task={task} />
        </>
      )}
    </OnceLoaded>
  );
}

function Outcome({ task }: { task: LinkedTask }): VNode {
  const { state, model, tracks, attempts, error, warnings, normalization, createdAt } = task;
  const lyrics = task.lyrics ?? task.request?.lyrics;
  const length = normalization.durationSeconds;
  const remarks = [
    ...warnings,
    ...(length
      ? [`The length was changed from ${length.requested} s to ${length.applied} s, the nearest that the model takes.`]
      : []),
  ];
  return (
    <>
      {isAtWork(task) && (
        <Working
          title={state === "queued" ? "Waiting for its turn" : `Composing with ${model}`}
          detail="You can leave this page: the track will be in the history."
          since={createdAt}
        />
      )}
      {state === "cancelled" && (
        <Notice tone="skipped" title="The task was cancelled">
          <p>A provider that had begun may still charge for it.</p>
        </Notice>
      )}
      {state === "failed" && (
        <Notice tone="failed" title="No track was made">
          <Sentence text={error?.message ?? "The attempts say why."} />
        </Notice>
      )}
      {remarks.length > 0 && (
        <Notice tone="note">
          {remarks.map((text, index) => (
            <Sentence key={index} text={text} />
          ))}
        </Notice>
      )}
      {tracks.map((track, index) => (
        <TrackCard key={track.uri} task={task} track={track} index={index} />
      ))}
      {lyrics && (
        <section class="card padded stack">
          <div class="row spread">
            <h2>Lyrics</h2>
            <CopyButton text={lyrics} label="Copy lyrics" />
          </div>
          <p class="prose" dir="auto">
            {lyrics}
          </p>
        </section>
      )}
      {attempts.length > 0 && (
        <div class="card attachment">
          <Attempts attempts={attempts} told={error?.message} />
        </div>
      )}
    </>
  );
}

function TrackCard({
  task,
  track,
  index,
}: {
  task: LinkedTask;
  track: LinkedTask["tracks"][number];
  index: number;
}): VNode {
  const file = linkedFile(track, async () => (await operate("get_task", { taskId: task.taskId })).tracks[index]);
  const playback = usePlayback(file);
  const { error, run } = useAction();
  return (
    <article class="card attachment" aria-label={track.filename}>
      <header>
        <Tile name="music" />
        <div class="grow">
          <h2 class="one-line">
            <bdi>{track.filename}</bdi>
          </h2>
          <p class="muted small-print">
            {size(track.bytes)} · made by {task.model} · kept until {moment(task.expiresAt)}
          </p>
        </div>
        <button
          type="button"
          class="button small"
          onClick={() => run(async () => download(await file.renew(), track.filename))}
        >
          <Icon name="download" />
          Download
        </button>
      </header>
      <div class="remarks stack">
        <ErrorNotice error={error} />
      </div>
      <div class="reading">
        <Player playback={playback} durationSeconds={track.durationSeconds} />
      </div>
    </article>
  );
}

import type { LinkedTask } from "@mediabus/core/http/shapes";
import type { InputOf } from "@mediabus/core/operations/table";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { goTo, hrefOf } from "../address.ts";
import { newIdempotencyKey } from "../api/request.ts";
import { listProviders, operate } from "../api/routes.ts";
import { useAction } from "../hooks/use-action.ts";
import { useLoaded } from "../hooks/use-loaded.ts";
import { Icon } from "../parts/icon.tsx";
import { ErrorNotice, Notice } from "../parts/notice.tsx";
import { OnceLoaded } from "../parts/states.tsx";
import { Title } from "../parts/title.tsx";
import { Providers, usableModels } from "./providers.tsx";

const maxTextChars = 5000;

export function MusicView(): VNode {
  const loaded = useLoaded(({ signal }) => listProviders(signal), []);
  return (
    <div class="narrow stack loose">
      <div class="intro">
        <Title text="Ask for music" />
        <p>Describe a track, and a provider composes it. That takes up to a few minutes.</p>
      </div>
      <OnceLoaded loaded={loaded}>
        {(list) =>
          usableModels(list).length > 0 ? (
            <>
              <MusicForm models={usableModels(list)} />
              <details class="raw">
                <summary>Providers</summary>
                <div class="card padded">
                  <Providers providers={list.providers} />
                </div>
              </details>
            </>
          ) : (
            <section class="card padded stack">
              <h2>Music needs a provider</h2>
              <p class="muted">Set up any one of these where the server runs, and start the server again.</p>
              <Providers providers={list.providers} />
            </section>
          )
        }
      </OnceLoaded>
    </div>
  );
}

function MusicForm({ models }: { models: string[] }): VNode {
  const { isBusy, error, run } = useAction();
  const [earlierTask, setEarlierTask] = useState<LinkedTask>();
  // Asking again for the same, after an answer was lost, pays for no second track.
  const idempotencyKey = useRef(newIdempotencyKey());

  async function start(form: FormData): Promise<void> {
    const task = await operate("music_generate", orderOf(form), { idempotencyKey: idempotencyKey.current });
    if (task.duplicate) setEarlierTask(task);
    else goTo({ view: "task", id: task.taskId });
  }

  return (
    <form
      class="card padded stack"
      onInput={() => {
        idempotencyKey.current = newIdempotencyKey();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        run(() => start(new FormData(event.currentTarget)));
      }}
    >
      <label class="field">
        Prompt
        <textarea
          name="prompt"
          rows={3}
          required
          dir="auto"
          maxLength={maxTextChars}
          placeholder="Warm lo-fi piano over a slow beat, for a rainy evening"
        />
      </label>
      <details>
        <summary>Options</summary>
        <div class="options">
          <label class="field wide">
            Lyrics
            <textarea
              name="lyrics"
              rows={4}
              dir="auto"
              maxLength={maxTextChars}
              placeholder="Put [Verse] and [Chorus] on lines of their own"
            />
          </label>
          <label class="field wide">
            Model
            <select name="model">
              <option value="">The server's choice</option>
              {models.map((model) => (
                <option key={model}>{model}</option>
              ))}
            </select>
          </label>
          <label class="field">
            Length in seconds
            <input name="durationSeconds" type="number" min={1} max={86_400} placeholder="The model's own" />
          </label>
          <label class="field">
            Session
            <input
              name="sessionKey"
              type="text"
              maxLength={256}
              autocapitalize="off"
              placeholder="Such as telegram:42"
            />
          </label>
          <label class="flag">
            <input name="instrumental" type="checkbox" />
            No vocals
          </label>
        </div>
      </details>
      <ErrorNotice error={error} />
      {earlierTask && (
        <Notice tone="partial" role="status" title="Nothing new was started">
          <p>
            A session has one task at a time.{" "}
            <a href={hrefOf({ view: "task", id: earlierTask.taskId })}>See the one at work</a>.
          </p>
        </Notice>
      )}
      <button type="submit" class="button primary large">
        {isBusy && <Icon name="busy" />}
        Make the track
      </button>
    </form>
  );
}

function orderOf(form: FormData): InputOf<"music_generate"> & { sessionKey?: string } {
  const text = (name: string): string | undefined => String(form.get(name) ?? "").trim() || undefined;
  return {
    prompt: text("prompt"),
    lyrics: text("lyrics"),
    model: text("model"),
    sessionKey: text("sessionKey"),
    durationSeconds: Number(text("durationSeconds")) || undefined,
    instrumental: form.has("instrumental") || undefined,
  };
}

import type { LinkedTask } from "@mediabus/core/http/shapes";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { goTo, hrefOf } from "../address.ts";
import { newIdempotencyKey } from "../api/request.ts";
import { operate } from "../api/routes.ts";
import { useAction } from "../hooks/use-action.ts";
import type { Kept, MusicOrder } from "../kept.ts";
import { Icon } from "../parts/icon.tsx";
import { ErrorNotice, Notice } from "../parts/notice.tsx";
import { Options } from "../parts/options.tsx";

const maxTextChars = 5000;

export function MusicForm({ models, kept }: { models: string[]; kept: Kept }): VNode {
  const { isBusy, error, run, clear } = useAction();
  const [{ prompt, ...draft }] = useState(kept.musicDraft);
  const [earlierTask, setEarlierTask] = useState<LinkedTask>();
  // Asking again for the same, after an answer was lost, pays for no second track.
  const idempotencyKey = useRef(newIdempotencyKey());

  async function start(form: FormData): Promise<void> {
    setEarlierTask(undefined);
    const task = await operate("music_generate", orderOf(form), { idempotencyKey: idempotencyKey.current });
    if (task.duplicate) return setEarlierTask(task);
    kept.musicDraft = {};
    goTo({ view: "task", id: task.taskId });
  }

  return (
    <form
      class="card padded stack"
      onInput={({ currentTarget }) => {
        kept.musicDraft = orderOf(new FormData(currentTarget));
        clear();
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
          defaultValue={prompt ?? ""}
          rows={3}
          required
          dir="auto"
          maxLength={maxTextChars}
          placeholder="Warm lo-fi piano over a slow beat, for a rainy evening"
        />
      </label>
      <Options hasValues={Object.values(draft).some(Boolean)}>
        <label class="field wide">
          Lyrics
          <textarea
            name="lyrics"
            defaultValue={draft.lyrics ?? ""}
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
              <option key={model} selected={model === draft.model}>
                {model}
              </option>
            ))}
          </select>
        </label>
        <label class="field">
          Length in seconds
          <input
            name="durationSeconds"
            defaultValue={draft.durationSeconds ?? ""}
            type="number"
            min={1}
            max={86_400}
            placeholder="The model's own"
          />
        </label>
        <label class="field">
          Session
          <input
            name="sessionKey"
            defaultValue={draft.sessionKey ?? ""}
            type="text"
            maxLength={256}
            autocapitalize="off"
            placeholder="Such as telegram:42"
          />
        </label>
        <label class="flag">
          <input name="instrumental" defaultChecked={Boolean(draft.instrumental)} type="checkbox" />
          No vocals
        </label>
      </Options>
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

function orderOf(form: FormData): MusicOrder {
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

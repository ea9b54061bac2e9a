import type { ServiceFacts } from "@mediabus/core/http/shapes";
import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { goTo } from "../address.ts";
import { newIdempotencyKey } from "../api/request.ts";
import { sendMessage } from "../api/send-message.ts";
import { percent } from "../format.ts";
import { useAction } from "../hooks/use-action.ts";
import { Icon, Tile } from "../parts/icon.tsx";
import { ErrorNotice } from "../parts/notice.tsx";
import { ProgressBar } from "../parts/progress.tsx";
import { Title } from "../parts/title.tsx";
import { ChosenFiles } from "./chosen-files.tsx";
import { blankFields, MessageFields, unsentMessageOf } from "./message-fields.tsx";
import { RecordButton } from "./record-button.tsx";
import { useArrivingFiles } from "./use-arriving-files.ts";

/** The most that a manifest may name. */
const maxFiles = 100;

export function TryView({ service, isShown }: { service: ServiceFacts; isShown: boolean }): VNode | null {
  const [files, setFiles] = useState<File[]>([]);
  const [fields, setFields] = useState(blankFields);
  const [complaint, setComplaint] = useState<string>();
  const [upload, setUpload] = useState<{ share: number; cancel(): void }>();
  const [sending, recording] = [useAction(), useAction()];
  const uploading = sending.isBusy ? upload : undefined;
  const picker = useRef<HTMLInputElement>(null);
  // Sending the same draft again, after an answer was lost, makes no second message.
  const idempotencyKey = useMemo(newIdempotencyKey, [files, fields]);
  const isStillShown = useRef(isShown);
  isStillShown.current = isShown;

  function changeFiles(change: (files: File[]) => File[]): void {
    setFiles(change);
    setComplaint(undefined);
    sending.clear();
    recording.clear();
  }
  function addFiles(added: File[]): void {
    changeFiles((earlier) => [...earlier, ...added]);
  }
  const isDragging = useArrivingFiles(
    (arrived) => {
      addFiles(arrived);
      if (!isShown) goTo({ view: "try" });
    },
    () => setComplaint("A folder cannot be sent. Drop the files that are in it."),
  );

  async function send(): Promise<void> {
    const controller = new AbortController();
    const onProgress = (share: number): void => setUpload({ share, cancel: () => controller.abort() });
    onProgress(0);
    const id = await sendMessage(unsentMessageOf(files, fields), {
      service,
      idempotencyKey,
      signal: controller.signal,
      onProgress,
    });
    setFiles((now) => now.filter((file) => !files.includes(file)));
    setFields({ ...blankFields, sessionKey: fields.sessionKey });
    recording.clear();
    if (isStillShown.current) goTo({ view: "message", id });
  }

  function onSubmit(event: Event): void {
    event.preventDefault();
    if (uploading) {
      uploading.cancel();
      return;
    }
    const obstacle = obstacleTo(files, recording.isBusy);
    setComplaint(obstacle);
    if (!obstacle) sending.run(send);
  }

  if (!isShown) return null;
  return (
    <div class="narrow stack loose">
      <div class="intro">
        <Title text="Turn any file into text" />
        <p>Send what your users would send, and see what your bot would read.</p>
      </div>
      <form class="card padded stack" onSubmit={onSubmit}>
        <fieldset class="stack" disabled={sending.isBusy}>
          <div class={`drop${isDragging ? " dragging" : ""}${files.length > 0 ? " filled" : ""}`}>
            <Tile name="upload" />
            <p>
              <strong>Drop or paste files here</strong>
              <span class="muted">Recordings, photos, videos, PDFs and office files</span>
            </p>
            <div class="row">
              <button type="button" class="button" onClick={() => picker.current?.click()}>
                <Icon name="file" />
                Choose files
              </button>
              <RecordButton recording={recording} onFile={(file) => addFiles([file])} />
            </div>
            <input
              ref={picker}
              type="file"
              multiple
              hidden
              onChange={({ currentTarget }) => {
                addFiles([...(currentTarget.files ?? [])]);
                // So that choosing the same file again is a change.
                currentTarget.value = "";
              }}
            />
          </div>
          <ErrorNotice error={recording.error} />
          <ChosenFiles files={files} onRemove={(index) => changeFiles((now) => now.toSpliced(index, 1))} />
          <MessageFields fields={fields} onChange={setFields} />
        </fieldset>
        <ErrorNotice error={complaint ?? sending.error} />
        <div class="row sending">
          {uploading && (
            <>
              <span class="figures">Uploading {percent(uploading.share)}</span>
              <ProgressBar label="Upload" share={uploading.share} />
            </>
          )}
          {/* One button for both, so that it keeps the focus. A double click must not cancel. */}
          <button
            type="submit"
            class={uploading ? "button" : "button primary large"}
            onClick={(event) => event.detail > 1 && event.preventDefault()}
          >
            {uploading ? "Cancel" : `Read ${files.length > 1 ? `${files.length} files` : "it"}`}
          </button>
        </div>
      </form>
    </div>
  );
}

function obstacleTo(files: File[], isRecording: boolean): string | undefined {
  if (isRecording) return "Stop the recording first.";
  if (files.length === 0) return "Choose a file first, or record a voice note.";
  if (files.length > maxFiles) return `A message has at most ${maxFiles} files. Remove ${files.length - maxFiles}.`;
  return undefined;
}

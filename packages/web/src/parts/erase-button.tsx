import type { VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import { useAction } from "../hooks/use-action.ts";
import { Icon } from "./icon.tsx";
import { ErrorNotice } from "./notice.tsx";

interface EraseButtonProps {
  label: string;
  question: string;
  consequence: string;
  erase(): Promise<void>;
}

/** Asks first, since nothing brings it back. */
export function EraseButton({ label, question, consequence, erase }: EraseButtonProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const questionId = useId();
  const { isBusy, error, run, clear } = useAction();
  const close = (): void => dialog.current?.close();
  return (
    <>
      <button type="button" class="button" onClick={() => dialog.current?.showModal()}>
        <Icon name="erase" />
        {label}
      </button>
      <dialog ref={dialog} class="card" aria-labelledby={questionId} onClose={clear}>
        <div class="stack">
          <h2 id={questionId}>{question}</h2>
          <p class="muted">{consequence} This cannot be undone.</p>
          <ErrorNotice error={error} />
          <div class="row end">
            <button type="button" class="button" disabled={isBusy} onClick={close}>
              Keep it
            </button>
            <button type="button" class="button danger" onClick={() => run(() => erase().then(close))}>
              {isBusy && <Icon name="busy" />}
              Erase for good
            </button>
          </div>
        </div>
      </dialog>
    </>
  );
}

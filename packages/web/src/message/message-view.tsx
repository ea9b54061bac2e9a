import type { MessageDetail } from "@mediabus/core/http/shapes";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { goTo } from "../address.ts";
import { eraseWhole, operate } from "../api/routes.ts";
import { moment } from "../format.ts";
import { useAction } from "../hooks/use-action.ts";
import { useLoaded } from "../hooks/use-loaded.ts";
import { Badge } from "../parts/badge.tsx";
import { CopyButton } from "../parts/copy-button.tsx";
import { EraseButton } from "../parts/erase-button.tsx";
import { Icon } from "../parts/icon.tsx";
import { ErrorNotice, Notice, Sentence } from "../parts/notice.tsx";
import { Working } from "../parts/progress.tsx";
import { Scroller } from "../parts/scroller.tsx";
import { SessionLink } from "../parts/session-link.tsx";
import { OnceLoaded } from "../parts/states.tsx";
import { Title } from "../parts/title.tsx";
import { AttachmentCard } from "./attachment-card.tsx";
import { isAtWork, statusesOf, titleOf, untilEnded } from "./status.ts";

export function MessageView({ id }: { id: string }): VNode {
  const about = { messageId: id };
  const loaded = useLoaded((load) => operate("get_message", about, load), [id], untilEnded(id));
  const retry = useAction();

  async function erase(): Promise<void> {
    await eraseWhole(about);
    goTo({ view: "history" });
  }

  return (
    <OnceLoaded loaded={loaded} noun="message">
      {(message) => (
        <>
          <div class="heading">
            <div class="grow">
              <Title text={titleOf(message)} />
              <div class="row muted small-print">
                <span class="row" role="status">
                  {statusesOf(message).map(({ tone, label }, index) => (
                    <Badge key={index} tone={tone} label={label} />
                  ))}
                </span>
                <time dateTime={message.createdAt}>{moment(message.createdAt)}</time>
                {message.run > 1 && <span>Run {message.run}</span>}
                <SessionLink sessionKey={message.sessionKey} />
              </div>
            </div>
            <div class="row">
              <button
                type="button"
                class="button"
                aria-disabled={isAtWork(message)}
                onClick={() =>
                  isAtWork(message) || retry.run(() => operate("retry_message", about).then(loaded.reload))
                }
              >
                <Icon name={retry.isBusy ? "busy" : "retry"} />
                Retry
              </button>
              <EraseButton
                label="Erase"
                question="Erase this message?"
                consequence="Its files and all that was read from them are removed."
                erase={erase}
              />
            </div>
          </div>
          {!isAtWork(message) && <ErrorNotice error={retry.error} />}
          {message.caption && (
            <blockquote class="caption" dir="auto">
              {message.caption}
            </blockquote>
          )}
          {isAtWork(message) ? <AtWork {...message} /> : <Result key={message.run} message={message} />}
        </>
      )}
    </OnceLoaded>
  );
}

function AtWork({ state, run, createdAt, progress: { done, total } }: MessageDetail): VNode {
  const isCounted = state === "running" && total > 1;
  const counted = isCounted ? `${done} of ${total} steps are done. ` : "";
  return (
    <Working
      title={state === "queued" ? "Waiting for its turn" : "Reading"}
      detail={`${counted}You can leave this page: the result will be in the history.`}
      share={isCounted && done > 0 ? done / total : undefined}
      since={run === 1 ? createdAt : undefined}
    />
  );
}

function Result({ message }: { message: MessageDetail }): VNode | null {
  const { result } = message;
  if (!result) return null;
  if ("reason" in result) {
    return (
      <Notice tone="failed" title="The message was rejected">
        <Sentence text={result.message} />
      </Notice>
    );
  }
  return (
    <>
      {result.attachments.map((attachment) => (
        <AttachmentCard key={attachment.index} message={message} attachment={attachment} />
      ))}
      <Raw summary="What your agent reads" name="body" text={() => result.body} />
      <Raw summary="The whole event, as JSON" name="JSON" text={() => JSON.stringify(result, null, 2)} />
    </>
  );
}

/** Its text may run to megabytes, so that is made only on opening. */
function Raw({ summary, name, text }: { summary: string; name: string; text(): string }): VNode {
  const [shown, setShown] = useState<string>();
  return (
    <details class="raw" onToggle={({ currentTarget }) => setShown(currentTarget.open ? text() : undefined)}>
      <summary>{summary}</summary>
      {shown !== undefined && (
        <div class="card">
          <CopyButton text={shown} label={`Copy ${name}`} />
          <Scroller label={summary}>
            <pre>{shown || "Nothing."}</pre>
          </Scroller>
        </div>
      )}
    </details>
  );
}

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { goTo, hrefOf } from "../address.ts";
import { eraseWhole } from "../api/routes.ts";
import { count, middleCut } from "../format.ts";
import { useLoaded } from "../hooks/use-loaded.ts";
import { isReturn } from "../hooks/use-place.ts";
import type { Kept } from "../kept.ts";
import { isAtWork } from "../message/status.ts";
import { EraseButton } from "../parts/erase-button.tsx";
import { Icon } from "../parts/icon.tsx";
import { Blank, OnceLoaded } from "../parts/states.tsx";
import { Title } from "../parts/title.tsx";
import { type Entry, type History, loadHistory } from "./entries.ts";
import { EntryRow } from "./entry-row.tsx";

const pageSize = 25;
const idleSeconds = 60;

interface HistoryProps {
  sessionKey?: string;
  /** Each is a wish to see it afresh. */
  visits: number;
  kept: Kept;
}

export function HistoryView({ sessionKey, visits, kept }: HistoryProps): VNode {
  const [typed, setTyped] = useState("");
  useLayoutEffect(() => setTyped(sessionKey ?? ""), [sessionKey]);

  function onSubmit(event: Event): void {
    event.preventDefault();
    goTo({ view: "history", sessionKey: typed.trim() });
  }

  return (
    <>
      <div class="heading">
        <div class="grow">
          <Title text="History" />
          <p class="muted">Messages and music tasks, newest first.</p>
        </div>
        <search>
          <form class="row filter" onSubmit={onSubmit}>
            <input
              type="text"
              aria-label="Session"
              placeholder="Session key"
              autocapitalize="off"
              maxLength={1024}
              value={typed}
              onInput={({ currentTarget }) => setTyped(currentTarget.value)}
            />
            <button type="submit" class="button">
              Filter
            </button>
            {sessionKey && (
              <a class="button" href={hrefOf({ view: "history" })}>
                Show all
              </a>
            )}
          </form>
        </search>
      </div>
      <Entries key={sessionKey} {...{ sessionKey, visits, kept }} />
    </>
  );
}

function Entries({ sessionKey, visits, kept }: HistoryProps): VNode {
  const [known] = useState(isReturn() && kept.history?.sessionKey === sessionKey ? kept.history : undefined);
  const [wanted, setWanted] = useState(Math.max(known?.entries.length ?? 0, pageSize));
  const loaded = useLoaded(
    async ({ signal }) => {
      kept.history = { ...(await loadHistory(sessionKey, wanted, signal)), sessionKey };
      return kept.history;
    },
    [wanted, visits],
    // A longer list is dearer to read again.
    { known, pollSeconds: ({ entries }) => (entries.some(isAtWork) ? 2 * Math.sqrt(wanted / pageSize) : idleSeconds) },
  );
  return (
    <OnceLoaded loaded={loaded}>
      {({ entries, hasOlder }) =>
        entries.length === 0 ? (
          <NoEntries isFiltered={Boolean(sessionKey)} />
        ) : (
          <>
            {[...Map.groupBy(entries, dayOf)].map(([day, ofDay]) => (
              <section key={day} class="day">
                <h2>{day}</h2>
                <ul class="card">
                  {ofDay.map((entry) => (
                    <EntryRow key={"taskId" in entry ? entry.taskId : entry.messageId} entry={entry} />
                  ))}
                </ul>
              </section>
            ))}
            <div class="row centred">
              {hasOlder && (
                <button type="button" class="button" onClick={() => setWanted(entries.length * 2)}>
                  {loaded.isLoading && <Icon name="busy" />}
                  Show older
                </button>
              )}
              {sessionKey && (
                <EraseButton
                  label="Erase this session"
                  question={`Erase the session ${middleCut(sessionKey, 60)}?`}
                  consequence={`${contentsOf({ entries, hasOlder })} removed, with all files, texts and tracks.`}
                  erase={() => eraseWhole({ sessionKey }).then(loaded.reload)}
                />
              )}
            </div>
          </>
        )
      }
    </OnceLoaded>
  );
}

function contentsOf({ entries, hasOlder }: History): string {
  const tasks = entries.filter((entry) => "taskId" in entry).length;
  const counts = `${count(entries.length - tasks, "message")} and ${count(tasks, "task")}`;
  return hasOlder ? `These ${counts}, and all older ones, are` : `Its ${counts} are`;
}

function NoEntries({ isFiltered }: { isFiltered: boolean }): VNode {
  return isFiltered ? (
    <Blank icon="history" title="This session has nothing">
      <p>The key must be given whole, and its case counts.</p>
    </Blank>
  ) : (
    <Blank icon="history" title="Nothing here yet">
      <p>Whatever is sent from this page or through the API shows up here.</p>
      <a class="button primary" href={hrefOf({ view: "try" })}>
        Send a file
      </a>
    </Blank>
  );
}

function dayOf({ createdAt }: Entry): string {
  const date = new Date(createdAt);
  if (date.toDateString() === new Date().toDateString()) return "Today";
  return date.toLocaleDateString(undefined, { dateStyle: "full" });
}

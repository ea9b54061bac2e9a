import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Address, hrefOf, useAddress } from "./address.ts";
import { offerStream } from "./api/changes.ts";
import { onKeyChange } from "./api/key.ts";
import { hasStatus } from "./api/request.ts";
import { getService } from "./api/routes.ts";
import { Header, mayUse } from "./header.tsx";
import { HistoryView } from "./history/history-view.tsx";
import { useFocusRescue } from "./hooks/use-focus-rescue.ts";
import { useLoaded } from "./hooks/use-loaded.ts";
import { usePlace } from "./hooks/use-place.ts";
import type { Kept } from "./kept.ts";
import { KeyForm } from "./key-form.tsx";
import { MessageView } from "./message/message-view.tsx";
import { MusicView } from "./music/music-view.tsx";
import { TaskView } from "./music/task-view.tsx";
import { NotFound, OnceLoaded } from "./parts/states.tsx";
import { TryView } from "./try/try-view.tsx";
import { UsageView } from "./usage/usage-view.tsx";
import { WebhooksView } from "./webhooks/webhooks-view.tsx";

/** A change of key starts everything anew, so that nothing of one tenant's stays on the screen for the next. */
export function App(): VNode {
  const [{ changes, complaint }, setKeyState] = useState<{ changes: number; complaint?: string }>({ changes: 0 });
  useLayoutEffect(
    () => onKeyChange((complaint) => setKeyState(({ changes }) => ({ changes: changes + 1, complaint }))),
    [],
  );
  useFocusRescue();
  return <Shell key={changes} keyComplaint={complaint} />;
}

function Shell({ keyComplaint }: { keyComplaint?: string }): VNode {
  const { address, visits } = useAddress();
  const service = useLoaded(async ({ signal }) => {
    const facts = await getService({ signal });
    offerStream(Boolean(facts.hasEventStream) && mayUse(facts, "read"));
    return facts;
  }, []);
  const main = useRef<HTMLElement>(null);
  const [kept] = useState<Kept>({ musicDraft: {} });
  const place = "id" in address ? hrefOf(address) : address.view;
  usePlace(place, main);

  const needsKey = hasStatus(service.error, 401) || address.view === "key";
  return (
    <>
      <Header address={address} service={service.value} />
      <main ref={main} tabIndex={-1}>
        {needsKey ? (
          <KeyForm complaint={keyComplaint} isOptional={Boolean(service.value)} />
        ) : (
          <OnceLoaded loaded={service} isWholeView>
            {(facts) => (
              <>
                <TryView service={facts} isShown={address.view === "try"} />
                <View key={place} {...{ address, visits, kept }} />
              </>
            )}
          </OnceLoaded>
        )}
      </main>
    </>
  );
}

function View({ address, visits, kept }: { address: Address; visits: number; kept: Kept }): VNode | null {
  switch (address.view) {
    case "key":
    case "try":
      // The shell has these. Try is always there, to keep its draft and to take files that are dropped on any view.
      return null;
    case "message":
      return <MessageView id={address.id} />;
    case "history":
      return <HistoryView sessionKey={address.sessionKey} visits={visits} kept={kept} />;
    case "usage":
      return <UsageView />;
    case "music":
      return <MusicView kept={kept} />;
    case "task":
      return <TaskView id={address.id} kept={kept} />;
    case "webhooks":
      return <WebhooksView visits={visits} />;
    case "unknown":
      return <NotFound title="There is no such page">The address may have been cut short.</NotFound>;
  }
}

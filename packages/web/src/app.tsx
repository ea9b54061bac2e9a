import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Address, hrefOf, useAddress } from "./address.ts";
import { onKeyChange } from "./api/key.ts";
import { hasStatus } from "./api/request.ts";
import { getService } from "./api/routes.ts";
import { Header } from "./header.tsx";
import { HistoryView } from "./history/history-view.tsx";
import { useLoaded } from "./hooks/use-loaded.ts";
import { KeyForm } from "./key-form.tsx";
import { MessageView } from "./message/message-view.tsx";
import { MusicView } from "./music/music-view.tsx";
import { TaskView } from "./music/task-view.tsx";
import { NotFound, OnceLoaded } from "./parts/states.tsx";
import { TryView } from "./try/try-view.tsx";
import { UsageView } from "./usage/usage-view.tsx";

/** A change of key starts everything anew, so that nothing of one tenant's stays on the screen for the next. */
export function App(): VNode {
  const [{ changes, complaint }, setKeyState] = useState<{ changes: number; complaint?: string }>({ changes: 0 });
  useLayoutEffect(
    () => onKeyChange((complaint) => setKeyState(({ changes }) => ({ changes: changes + 1, complaint }))),
    [],
  );
  return <Shell key={changes} keyComplaint={complaint} />;
}

function Shell({ keyComplaint }: { keyComplaint?: string }): VNode {
  const address = useAddress();
  const service = useLoaded(({ signal }) => getService({ signal }), []);
  const main = useRef<HTMLElement>(null);
  const place = "id" in address ? hrefOf(address) : address.view;
  const shownPlace = useRef(place);

  // As after a real navigation, the reader and the keyboard start at the top of the new view.
  useEffect(() => {
    if (shownPlace.current === place) return;
    shownPlace.current = place;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);

  return (
    <>
      <Header address={address} tenant={service.value?.tenant} />
      <main ref={main} tabIndex={-1}>
        {hasStatus(service.error, 401) ? (
          <KeyForm complaint={keyComplaint} />
        ) : (
          <OnceLoaded loaded={service} isWholeView>
            {(facts) => (
              <>
                <TryView service={facts} isShown={address.view === "try"} />
                <View key={place} address={address} />
              </>
            )}
          </OnceLoaded>
        )}
      </main>
    </>
  );
}

function View({ address }: { address: Address }): VNode | null {
  switch (address.view) {
    case "try":
      // That one is always there, to keep its draft and to take files that are dropped on any view.
      return null;
    case "message":
      return <MessageView id={address.id} />;
    case "history":
      return <HistoryView sessionKey={address.sessionKey} />;
    case "usage":
      return <UsageView />;
    case "music":
      return <MusicView />;
    case "task":
      return <TaskView id={address.id} />;
    case "unknown":
      return <NotFound title="There is no such page">The address may have been cut short.</NotFound>;
  }
}

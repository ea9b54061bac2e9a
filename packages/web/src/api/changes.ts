import { requestAnswer } from "./request.ts";

/** With no id, anything may have changed. */
type Listener = (id?: string) => void;

const listeners = new Set<Listener>();
const reconnectMs = 5000;
let isOffered = false;
let isLive = false;
let stream: AbortController | undefined;

export const areChangesTold = (): boolean => isLive;

export function offerStream(hasStream: boolean): void {
  isOffered = hasStream;
}

export function onChange(listener: Listener, until: AbortSignal): void {
  listeners.add(listener);
  until.addEventListener("abort", () => {
    listeners.delete(listener);
    adjust();
  });
  adjust();
}

function tell(id?: string): void {
  for (const listener of listeners) listener(id);
}

/** A browser gives a host six connections for all its tabs, so only a tab that is looked at holds one. */
function adjust(): void {
  if (isOffered && listeners.size > 0 && !document.hidden) {
    if (!stream) void listen();
  } else {
    stream?.abort();
  }
}

document.addEventListener("visibilitychange", () => {
  adjust();
  tell();
});

/** Not by `EventSource`, which cannot send a key. */
async function listen(): Promise<void> {
  stream = new AbortController();
  const { signal } = stream;
  try {
    const { body } = await requestAnswer("v1/events", { query: { changes: "true" }, signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    isLive = true;
    tell();
    let rest = "";
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      const events = (rest + chunk.value).split("\n\n");
      rest = events.pop() ?? "";
      for (const event of events) {
        const [, data] = /^event: change\ndata: (.*)/.exec(event) ?? [];
        if (data) tell(JSON.parse(data).id);
      }
    }
  } catch {
    // Whoever listens goes back to asking, and so learns what is wrong.
  }
  if (isLive) tell();
  isLive = false;
  if (!signal.aborted) await new Promise((resolve) => setTimeout(resolve, reconnectMs));
  stream = undefined;
  adjust();
}

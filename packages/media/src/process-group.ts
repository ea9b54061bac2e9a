import { readFile } from "node:fs/promises";

const endingSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const running = new Set<number>();

export function killGroup(leader: number): void {
  try {
    process.kill(-leader, "SIGKILL");
  } catch {
    // Every process in it has ended already.
  }
}

function killAll(): void {
  running.forEach(killGroup);
}

/** Listening for a signal stops it from ending us, so it is raised again unless someone else has taken charge of it. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  killAll();
  listen("off");
  process.kill(process.pid, signal);
}

function listen(change: "prependListener" | "off"): void {
  process[change]("exit", killAll);
  for (const signal of endingSignals) process[change](signal, onSignal);
}

/** A group of its own does not hear the terminal's Ctrl-C. Until disposal, this ends it when we end. */
export function tieToOurLife(leader: number): Disposable {
  if (running.size === 0) listen("prependListener");
  running.add(leader);
  return {
    [Symbol.dispose]() {
      running.delete(leader);
      if (running.size === 0) listen("off");
    },
  };
}

/** Calls back once a process holds more memory than given. It needs /proc, so it acts on Linux only. */
export function watchMemory(pid: number, maxBytes: number, onExcess: () => void): Disposable {
  return setInterval(async () => {
    const status = await readFile(`/proc/${pid}/status`, "utf8").catch(() => "");
    if (Number(/^VmRSS:\s*(\d+) kB/m.exec(status)?.[1]) * 1024 > maxBytes) onExcess();
  }, 25);
}

import { dim, neutralise, render, type View } from "./view.ts";

const barWidth = 24;

/** Results go to standard output, and everything else to standard error. */
export interface Terminal {
  isJson: boolean;
  /** Prints `value` as one line of JSON under `--json`, and `view` otherwise. */
  print(value: unknown, view: View): void;
  note(line: string): void;
  warn(message: string): void;
  fail(message: string): void;
  progress(jobs: { done: number; total: number }): void;
}

export function openTerminal(json: boolean): Terminal {
  const { stdout, stderr } = process;
  let showsBar = false;
  const write = (stream: NodeJS.WriteStream, text: string): void => {
    if (showsBar) stderr.write("\r\x1b[K");
    showsBar = false;
    stream.write(text);
  };
  const say = (view: View): void => write(stderr, render(view, stderr));

  return {
    isJson: json,
    // What `neutralise` writes for the controls that JSON leaves bare is also their JSON escape.
    print: (value, view) => write(stdout, json ? `${neutralise(JSON.stringify(value))}\n` : render(view, stdout)),
    note: (line) => say([dim(line)]),
    warn: (message) => say([[{ style: "yellow", text: "warning: " }, message]]),
    fail: (message) => say([[{ style: "red", text: "error: " }, message]]),
    progress: ({ done, total }) => {
      if (total < 2) return;
      const count = `${done} of ${total} parts done`;
      if (!stderr.isTTY) return say([count]);
      write(stderr, `${"█".repeat(Math.round((barWidth * done) / total)).padEnd(barWidth, "░")} ${count}`);
      showsBar = true;
    },
  };
}

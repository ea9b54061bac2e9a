import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Action } from "../hooks/use-action.ts";
import { Icon } from "../parts/icon.tsx";
import { Stopwatch } from "../parts/progress.tsx";
import { startVoiceNote, type VoiceNote } from "./voice-note.ts";

const meterBars = 14;

/** `recording` is busy from the first click until the file is there. Leaving the view stops it, and keeps the note. */
export function RecordButton({ recording, onFile }: { recording: Action; onFile(file: File): void }): VNode {
  const [note, setNote] = useState<VoiceNote>();
  const [gone] = useState(() => new AbortController());
  useEffect(() => () => gone.abort(), []);

  async function record(): Promise<void> {
    const started = await startVoiceNote();
    if (gone.signal.aborted) return started.stop();
    gone.signal.addEventListener("abort", started.stop);
    setNote(started);
    onFile(await started.file);
    setNote(undefined);
  }

  return (
    <button
      type="button"
      class={note ? "button danger" : "button"}
      // The second half of a double click must not stop it.
      onClick={({ detail }) => detail < 2 && (note ? note.stop() : recording.run(record))}
    >
      <Icon name={note ? "stop" : "microphone"} />
      {note ? "Stop recording" : "Record a voice note"}
      {note && <Meter note={note} />}
    </button>
  );
}

function Meter({ note }: { note: VoiceNote }): VNode {
  const [levels, setLevels] = useState<number[]>(Array(meterBars).fill(0));
  useEffect(() => {
    const timer = setInterval(() => setLevels((earlier) => [...earlier.slice(1), note.level()]), 80);
    return () => clearInterval(timer);
  }, [note]);
  return (
    <span class="meter" aria-hidden="true">
      {levels.map((level, index) => (
        <i key={index} style={{ height: `${level * 100}%` }} />
      ))}
      <Stopwatch />
    </span>
  );
}

import { maxTextChars } from "./arguments.ts";
import type { Music, TrackStore } from "./ports.ts";
import type { TaskRow } from "./task-row.ts";
import type { Saved } from "./transitions.ts";

export async function saveTracks(task: TaskRow, { tracks, lyrics, usage }: Music, store: TrackStore): Promise<Saved> {
  const stem = stemOf(task.request.filename);
  const saving = tracks.map((audio, index) => {
    const name = stem && tracks.length === 1 ? stem : `${stem || "track"}-${index + 1}`;
    return store.save(folderOf(task), `${name}.${audio.extension}`, audio);
  });
  return { tracks: await Promise.all(saving), lyrics: lyrics?.slice(0, maxTextChars).toWellFormed(), usage };
}

/** A track that was given no name is stored under a plain one, since keys reach logs. A download takes the prompt's. */
export function downloadNameOf(filename: string, prompt: string, trackCount: number): string {
  const stem = stemOf(
    prompt
      .split(/[\s/\\]+/)
      .slice(0, 6)
      .join("_"),
  );
  const unnamed = trackCount === 1 ? /^track-1(?=\.\w+$)/ : /^track(?=-\d+\.\w+$)/;
  return stem ? filename.replace(unnamed, stem) : filename;
}

/** The tracks of the task's open request, if its sender saved them and then died. */
export async function findTracks(task: TaskRow, store: TrackStore): Promise<Saved | undefined> {
  const tracks = task.sent ? await store.find(folderOf(task)) : [];
  return tracks.length > 0 ? { tracks } : undefined;
}

/** Each attempt has its own, so that no track is credited to the wrong model. */
function folderOf({ taskId, attempts }: TaskRow): string {
  return `${taskId}/${attempts.length + 1}`;
}

/** A name that is safe in a key, a header and any file system, without its folders or an audio extension. */
function stemOf(filename = ""): string {
  const stem = filename
    .normalize()
    .replace(/^.*[/\\]/s, "")
    .replace(/\.(mp3|wav|flac|ogg|opus|m4a|aac)$/i, "")
    .replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_")
    .replace(/^[._-]+|[._-]+$/g, "");
  return [...stem].slice(0, 60).join("");
}

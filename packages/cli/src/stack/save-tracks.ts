import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Mediabus } from "@mediabus/client/index";
import type { MusicTask } from "@mediabus/core/events/music-task";
import { trackFolder } from "@mediabus/runtime/track-folder";

/** The task's id in each name keeps one task's tracks from replacing another's. Gives a line about each file. */
export async function saveTracks(
  mediabus: Mediabus,
  { taskId = "", tracks = [] }: Partial<MusicTask>,
  folder: string,
): Promise<string[]> {
  const lines: string[] = [];
  for (const { uri, filename } of tracks) {
    const path = join(await trackFolder(folder), `${taskId.slice(0, 8)}-${basename(filename)}`);
    await writeFile(path, await mediabus.read(uri));
    lines.push(`Saved to ${path}`);
  }
  return lines;
}

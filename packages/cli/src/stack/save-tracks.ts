import { rm, writeFile } from "node:fs/promises";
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
    const content = await mediabus.readStream(uri);
    // A link under that name is replaced, and never followed.
    await rm(path, { force: true });
    await writeFile(path, content, { flag: "wx" });
    lines.push(`Saved to ${path}`);
  }
  return lines;
}

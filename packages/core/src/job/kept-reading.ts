import type { Entry } from "../chain/entry.ts";
import type { Config } from "../config.ts";
import type { Reading } from "../reading.ts";
import { wantsSubtitles } from "../result/subtitles.ts";
import type { JobRun } from "./job-file.ts";

/** An entry's answer as it is stored: its text whole, and its segments without what nobody has asked for. */
export function keptReading(reading: Reading, entry: Entry, { assignment, file }: JobRun, config: Config): Reading {
  const { role, attachmentKind } = assignment;
  // Words would push a voice note's reading out of its row, and so make it dearer.
  const keepsWords =
    entry.words ||
    entry.speakers ||
    wantsSubtitles(config, attachmentKind, role === "part" ? Infinity : file.inspection?.durationSeconds);
  const segments = reading.segments?.map(({ words, speaker, ...segment }) => ({
    ...segment,
    ...(keepsWords && words && { words }),
    ...(entry.speakers && speaker !== undefined && { speaker }),
  }));
  return { ...reading, segments };
}

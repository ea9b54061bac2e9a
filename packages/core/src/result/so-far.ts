import { attachmentJobId, childJobId } from "../message/jobs.ts";
import type { MessageRow } from "../message/message-row.ts";
import type { MessageServices } from "../message/services.ts";
import { findingOf } from "./job-findings.ts";
import { textOf } from "./passages.ts";

/** How the transcript of a running message's first attachment will begin: the text of its first parts that have ended. */
export async function transcriptSoFar({ messageId, run }: MessageRow, services: MessageServices): Promise<string> {
  const rows = new Map((await services.jobs.list(messageId, run)).map((row) => [row.jobId, row]));
  const jobId = attachmentJobId(run, "audio", 0);
  const recording = rows.get(jobId);
  const { children = [] } = recording ?? {};
  const firstOpen = children.findIndex(({ name }) => rows.get(childJobId(jobId, name))?.state !== "ended");
  // The texts of several tracks are merged by their times, so a later part may yet come first.
  if (!recording || firstOpen < 1 || children.some(({ voice }) => voice !== undefined)) return "";
  rows.set(jobId, { ...recording, children: children.slice(0, firstOpen) });
  return textOf((await findingOf({ jobId, kind: "audio", attachmentKind: "audio" }, rows, services)).passages);
}

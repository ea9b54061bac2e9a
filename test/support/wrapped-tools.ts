import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Workspace } from "@mediabus/media/workspace";

/** The same workspace with the real ffmpeg and ffprobe, each started after some lines of shell. */
export async function withPrelude(workspace: Workspace, prelude: string): Promise<Workspace> {
  const tools = { ...workspace.tools };
  for (const name of ["ffmpegPath", "ffprobePath"] as const) {
    tools[name] = join(workspace.directory, name);
    await writeFile(tools[name], `#!/bin/sh\n${prelude}\nexec '${workspace.tools[name]}' "$@"\n`, { mode: 0o755 });
  }
  return { ...workspace, tools };
}

/** Past these, the system refuses ffmpeg memory or kills it. macOS enforces only the time. */
export const capped = (workspace: Workspace, { megabytes, cpuSeconds }: { megabytes: number; cpuSeconds: number }) =>
  withPrelude(workspace, `ulimit -d ${megabytes * 1024} 2>/dev/null; ulimit -t ${cpuSeconds}`);

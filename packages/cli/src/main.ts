import { CommanderError } from "commander";
import { removeOldSubtitles } from "./old-subtitles.ts";
import { defineProgram } from "./program.ts";
import { loadChunksQuickly } from "./quick-chunks.ts";
import { openTerminal } from "./terminal/terminal.ts";

// A reader that leaves early, as `head` or a closed terminal does, is no fault of ours.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
  });
}

loadChunksQuickly();
removeOldSubtitles();
const program = defineProgram();
try {
  await program.parseAsync();
} catch (error) {
  // Commander also throws to say that it has printed the help or the version.
  if (!(error instanceof CommanderError && error.exitCode === 0)) await report(error);
}

async function report(error: unknown): Promise<void> {
  const { explain } = await import("./explain.ts");
  const { exitCode, ...problem } = explain(error);
  const terminal = openTerminal(program.opts().json === true);
  terminal.fail(problem.message);
  terminal.print({ isError: true, text: problem.message, details: { error: problem } }, []);
  process.exitCode = exitCode;
}

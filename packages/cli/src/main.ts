import { CommanderError } from "commander";
import { defineProgram } from "./program.ts";
import { openTerminal } from "./terminal/terminal.ts";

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

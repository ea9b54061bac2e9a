import type { Check } from "../checkup/check.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { bold, outcome, table, type View } from "../terminal/view.ts";

/** `verdict` is said if no step failed. `subject` says what was checked, for programs. */
export function reportChecks(checks: Check[], subject: object, verdict: string, terminal: Terminal): void {
  const failed = checks.filter(({ outcome }) => outcome === "failed").map(({ step }) => step);
  const ok = failed.length === 0;
  terminal.print({ ...subject, ok, checks }, [
    ...checksView(checks),
    "",
    ok ? verdict : `Failed: ${failed.join(", ")}.`,
  ]);
  if (!ok) process.exitCode = 1;
}

function checksView(checks: Check[]): View {
  return table(
    checks.flatMap((check) => [
      [outcome(check.outcome), check.step, check.found],
      ...(check.fix ? [["", "", bold(check.fix)]] : []),
    ]),
  );
}

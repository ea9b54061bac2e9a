import type { Check } from "../checkup/check.ts";
import { bold, outcome, table, type View } from "../terminal/view.ts";

export function checksView(checks: Check[]): View {
  return table(
    checks.flatMap((check) => [
      [outcome(check.outcome), check.step, check.found],
      ...(check.fix ? [["", "", bold(check.fix)]] : []),
    ]),
  );
}

import { isActive } from "../events/music-task.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { costOf, type Price, toNanoUsd } from "../usage/price.ts";
import { addCharges, assumedSeconds } from "./charges.ts";
import type { StepServices } from "./step-services.ts";
import type { TaskRow } from "./task-row.ts";

// A hold counts for as long as its task is at the attempt that it names. So the one write that ends an attempt also
// frees its money, and no crash or cancel can leave any set aside. Whoever comes next clears the hold away.

const holdIdOf = ({ taskId, attempts }: TaskRow): string => `${taskId} ${attempts.length}`;

/** Sets aside what the task's next request should cost, and gives what the account's requests in flight should. */
export async function setAside(
  task: TaskRow,
  account: string,
  price: Price,
  { ledger, tasks }: StepServices,
): Promise<number> {
  const expectedUsd = costOf(price, undefined, task.applied.durationSeconds ?? assumedSeconds);
  const others = await ledger.hold(account, { id: holdIdOf(task), nanoUsd: toNanoUsd(expectedUsd) });
  const amounts = await mapFewAtOnce(others, async ({ id, nanoUsd }) => {
    const holder = await tasks.get(id.slice(0, id.lastIndexOf(" ")));
    if (holder && isActive(holder) && holdIdOf(holder) === id) return nanoUsd;
    // What it really cost must be in the ledger before its hold is gone.
    if (holder) await addCharges(holder, ledger);
    await ledger.release(account, id);
    return 0;
  });
  return amounts.reduce((sum, amount) => sum + amount, 0);
}

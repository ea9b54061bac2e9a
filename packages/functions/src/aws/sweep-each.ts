import { errorFacts } from "@mediabus/core/telemetry";
import { telemetry } from "./telemetry.ts";

const rowsAtOnce = 10;

/** A row that fails stays due for the next sweep, and holds up no other. `idName` is the id's name in the log. */
export async function sweepEach(
  ids: AsyncIterable<string>,
  idName: string,
  sweep: (id: string) => Promise<void>,
): Promise<void> {
  const sweeper = async (): Promise<void> => {
    for await (const id of ids) {
      await sweep(id).catch((error) => {
        telemetry.warn("A row could not be swept", { [idName]: id, ...errorFacts(error) });
        telemetry.count("OverdueEvents");
      });
    }
  };
  await Promise.all(Array.from({ length: rowsAtOnce }, sweeper));
}

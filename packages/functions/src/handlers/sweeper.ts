import { sweepMessages } from "../messages/sweep-messages.ts";
import { sweepTasks } from "../music/services.ts";

export async function handler(): Promise<void> {
  const sweeps = [sweepMessages(), sweepTasks()];
  // Lambda freezes the process once this settles, so one sweep's failure must wait for the other.
  await Promise.allSettled(sweeps);
  await Promise.all(sweeps);
}

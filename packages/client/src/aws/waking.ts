import { setTimeout as sleep } from "node:timers/promises";
import { MediabusError } from "../error.ts";

/** Lambda answers with these for a function that was idle for weeks, while it gets its code and its network back. */
const wakingErrors = [
  "CodeArtifactUserPendingException",
  "CodeArtifactUserDeletedException",
  "ResourceNotReadyException",
  "ENINotReadyException",
];

/** Public reports have a function back within two minutes. */
const patienceSeconds = 300;
const firstPauseMs = 250;
const longestPauseMs = 5000;

/** Such a call has not run, so it is safe to repeat. */
export function isWaking(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  if (error.name === "ResourceConflictException") return /state: (Pending|Inactive)/.test(error.message);
  return wakingErrors.includes(error.name);
}

/** Repeats a call for as long as the function is waking. */
export async function waitOutWaking(call: () => Promise<unknown>, signal?: AbortSignal): Promise<unknown> {
  const deadline = Date.now() + patienceSeconds * 1000;
  for (let pauseMs = firstPauseMs; ; pauseMs = Math.min(pauseMs * 2, longestPauseMs)) {
    try {
      return await call();
    } catch (error) {
      if (!isWaking(error)) throw error;
      if (Date.now() >= deadline) throw stillAsleep(error);
    }
    await sleep(pauseMs, undefined, { signal });
  }
}

function stillAsleep(cause: unknown): MediabusError {
  const problem = `The stack's api function was idle, and Lambda has not woken it in ${patienceSeconds} s.`;
  const advice = "Try again. If it stays so, look at its state in the Lambda console, and deploy again.";
  return new MediabusError("unavailable", `${problem} ${advice}`, { cause });
}

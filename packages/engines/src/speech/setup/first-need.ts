import { setTimeout as sleep } from "node:timers/promises";
import { printProgress } from "@mediabus/toolchain/progress";
import { ensureWhisperModel, type WhisperSize, whisperModelPath } from "./model.ts";

const downloads = new Map<string, Promise<string | undefined>>();

/**
 * Fetches a model that set-up left for later, and gives what stands in its way, if anything does. Recordings wait only
 * for the start of a slow download, which then goes on for later ones.
 */
export async function fetchOnFirstNeed(
  size: WhisperSize,
  path: string | undefined,
  patienceMs = 120_000,
): Promise<string | undefined> {
  // The engine looks elsewhere, as in a worker's image, which cannot be added to.
  if (path !== whisperModelPath(size)) return "is not installed";
  const underWay = downloads.get(path);
  if (underWay) return underWay;

  const download = ensureWhisperModel(size, printProgress)
    .then(
      () => undefined,
      ({ message }: Error) => {
        printProgress(message);
        return "could not be fetched";
      },
    )
    .finally(() => downloads.delete(path));
  const outcome = Promise.race([download, sleep(patienceMs, "is still being fetched", { ref: false })]);
  downloads.set(path, outcome);
  return outcome;
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";

const sharedFolder = join(import.meta.dirname, "../../../shared");

/** Real recordings, device files and vendors' API descriptions are kept beside the repository, not in it. */
export const hasShared = existsSync(join(sharedFolder, "media"));

export const sharedPath = (...parts: string[]) => join(sharedFolder, ...parts);

/** Skips a test that needs those files where they are missing, and says why. */
export function needShared({ skip }: Pick<TestContext, "skip">) {
  skip(!hasShared, "needs the real files in ../shared, which this machine does not have");
}

import { rmdir } from "node:fs/promises";
import { join } from "node:path";
import { ensureMicromamba } from "./micromamba.js";
import { run } from "./run.js";

/** @import { Progress } from "./progress.js" */

/**
 * Installs packages from conda-forge into `prefix`, which must be empty or missing and cannot be moved afterwards.
 * @param {{ prefix: string, scratch: string, packages: readonly string[], progress: Progress }} environment
 * @returns {Promise<void>}
 */
export async function createCondaEnvironment({ prefix, scratch, packages, progress }) {
  const micromamba = await ensureMicromamba(progress);
  // micromamba refuses a folder that exists, even an empty one.
  await rmdir(prefix).catch(() => {});
  // With downloads of its own, an interrupted setup leaves nothing that a later one would trust.
  const root = join(scratch, "micromamba");
  await run(
    micromamba,
    ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", ...packages],
    { env: { MAMBA_ROOT_PREFIX: root, CONDA_PKGS_DIRS: join(root, "pkgs") } },
  );
}

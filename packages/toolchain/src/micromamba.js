import { chmod } from "node:fs/promises";
import { join } from "node:path";
import { downloadFile } from "./download.js";
import { installOnce } from "./install-once.js";
import { run } from "./run.js";

/** @import { Progress } from "./progress.js" */

const version = "2.9.0-0";

/** @type {Record<string, [asset: string, sha256: string]>} */
const assets = {
  "linux x64": ["linux-64", "366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3"],
  "linux arm64": ["linux-aarch64", "9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7"],
  "darwin x64": ["osx-64", "1e71054bb3ac9a076e21f7ec48acfef536f9b3f1408f371a942784bf5ef83d8a"],
  "darwin arm64": ["osx-arm64", "ec2a072f028e1a7cf20f3e2e74d5a8127cf5a5f27636375b5359811565f4e5be"],
};

/**
 * Gives the user's own micromamba, or else installs its makers' release.
 * @param {Progress} progress
 * @param {{ url: string, sha256: string }} [release]
 * @returns {Promise<string>}
 */
export async function ensureMicromamba(progress, release = releaseForThisMachine()) {
  const own = process.env.MAMBA_EXE || "micromamba";
  if (await run(own, ["--version"]).catch(() => false)) return own;
  try {
    if (!release) throw new Error(`none is pinned for ${process.platform} on ${process.arch}`);
    const folder = await installOnce(
      {
        name: `micromamba-${version}`,
        title: "micromamba",
        async install({ directory }) {
          const path = join(directory, "micromamba");
          await downloadFile({ ...release, path, progress });
          await chmod(path, 0o755);
        },
      },
      progress,
    );
    return join(folder, "micromamba");
  } catch (cause) {
    const reason = /** @type {Error} */ (cause).message;
    throw new Error(
      `Install micromamba (https://mamba.readthedocs.io) and run this again. Fetching it failed: ${reason}`,
      { cause },
    );
  }
}

/** @returns {{ url: string, sha256: string } | undefined} */
function releaseForThisMachine() {
  const [asset, sha256] = assets[`${process.platform} ${process.arch}`] ?? [];
  if (!sha256) return undefined;
  return {
    url: `https://github.com/mamba-org/micromamba-releases/releases/download/${version}/micromamba-${asset}`,
    sha256,
  };
}

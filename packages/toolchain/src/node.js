import { join } from "node:path";
import { cachePath, isInstalled } from "./cache.js";

/** @import { Progress } from "./progress.js" */

/** The major version is that of Lambda's runtime. */
export const nodeVersion = "24.16.0";
const nodeName = `node-${nodeVersion}`;
export const isOnSupportedNode = process.versions.node.split(".")[0] === nodeVersion.split(".")[0];

/** @returns {string} */
export function nodePath() {
  return isOnSupportedNode ? process.execPath : join(cachePath(nodeName), "bin/node");
}

/**
 * @param {Progress} progress
 * @returns {Promise<string>}
 */
export async function ensureNode(progress) {
  if (isOnSupportedNode || isInstalled(nodeName)) return nodePath();
  // Every start passes through this file, so the installer is loaded only when it has work.
  const { installOnce } = await import("./install-once.js");
  const { createCondaEnvironment } = await import("./conda.js");
  await installOnce(
    {
      name: nodeName,
      title: `Node.js ${nodeVersion}`,
      install: ({ directory, scratch }) =>
        createCondaEnvironment({ prefix: directory, scratch, packages: [`nodejs==${nodeVersion}`], progress }),
    },
    progress,
  );
  return nodePath();
}

#!/usr/bin/env node
// The `mediabus` command. It starts on Node 20 with nothing installed, so it is plain JavaScript with no dependencies.
import module from "node:module";
import { pathToFileURL } from "node:url";
import { cachePath } from "../../../toolchain/src/cache.js";
import { ensureNode, isOnSupportedNode } from "../../../toolchain/src/node.js";
import { packagePath } from "../../../toolchain/src/package-path.js";
import { printProgress } from "../../../toolchain/src/progress.js";
import { ensureDependencies, isCheckout } from "./checkout.js";
import { exitWith } from "./exit.js";

if (isOnSupportedNode) {
  if (process.channel) endWithLauncher();
  module.enableCompileCache(cachePath("compile-cache"));
  if (isCheckout) await refreshCheckout().catch(exitWith);
  returnToCallersFolder();
  await import(pathToFileURL(packagePath("dist/cli.js")).href);
} else {
  await restartOnSupportedNode().catch(exitWith);
}

/**
 * `kill -9` cannot be passed on. Left running, a server would keep its folder and its port from the next.
 * @returns {void}
 */
function endWithLauncher() {
  process.once("disconnect", () => process.kill(process.pid, "SIGKILL"));
  process.channel?.unref();
}

/** @returns {Promise<never>} */
async function restartOnSupportedNode() {
  const { handOver } = await import("./hand-over.js");
  return handOver(await ensureNode(printProgress), process.argv.slice(1), { isOurs: true });
}

/** @returns {Promise<void>} */
async function refreshCheckout() {
  await ensureDependencies(printProgress);
  const { isStale, listOutputs } = await import("../build/outputs.js");
  if (!listOutputs(["cli", "handlers"]).some(isStale)) return;
  const { build } = await import("../build/build.js");
  printProgress("Building mediabus");
  await build(["cli"]);
  // Most commands run no handler, so one that is being edited does not stop them.
  await build(["handlers"]).catch(({ message }) => printProgress(message));
}

/**
 * npm runs `npm start` and `npm run serve` in the package's folder, but the user names files from where they typed it.
 * @returns {void}
 */
function returnToCallersFolder() {
  const { INIT_CWD, npm_lifecycle_event, npm_package_json } = process.env;
  const isOurs = npm_package_json === packagePath("package.json");
  if (isOurs && ["start", "serve"].includes(npm_lifecycle_event ?? "") && INIT_CWD) process.chdir(INIT_CWD);
}

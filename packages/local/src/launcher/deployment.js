// Usage: node deployment.js [config file]
// What the SST component starts, on whichever Node runs SST, to have the handlers in place and the config read.
import { ensureNode } from "../../../toolchain/src/node.js";
import { packagePath } from "../../../toolchain/src/package-path.js";
import { printProgress } from "../../../toolchain/src/progress.js";
import { ensureDependencies, isCheckout } from "./checkout.js";
import { exitWith } from "./exit.js";
import { handOver } from "./hand-over.js";

const node = await ensureNode(printProgress).catch(exitWith);
if (isCheckout) {
  await ensureDependencies(printProgress).catch(exitWith);
  const { build } = await import("../build/build.js");
  await build(["deployment", "handlers"]).catch(exitWith);
}
await handOver(node, [packagePath("dist/deployment/index.mjs"), ...process.argv.slice(2)]).catch(exitWith);

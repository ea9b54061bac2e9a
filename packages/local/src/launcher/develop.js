// Usage: node develop.js <command> [argument]...
// Runs one of the project's scripts with Node 24 and the npm packages in place, starting from a bare checkout.
import { ensureNode } from "../../../toolchain/src/node.js";
import { printProgress } from "../../../toolchain/src/progress.js";
import { developmentPath, ensureDependencies } from "./checkout.js";
import { exitWith } from "./exit.js";
import { handOver } from "./hand-over.js";

const [command = "node", ...args] = process.argv.slice(2);
await ensureNode(printProgress).catch(exitWith);
await ensureDependencies(printProgress).catch(exitWith);
process.env.PATH = developmentPath();
await handOver(command, args).catch(exitWith);

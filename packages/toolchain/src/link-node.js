// Usage: node link-node.js <path>
// For the Dockerfile: installs the pinned Node, and makes the path a link to its folder.
import { symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { ensureNode } from "./node.js";

ensureNode(console.error).then((program) => symlinkSync(dirname(dirname(program)), String(process.argv[2])));

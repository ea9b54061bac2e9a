// Usage: node main.js [--clean] [cli|client|types|handlers|sst|openclaw]...
// The build is plain JavaScript because npm runs it with the user's Node when it installs from a git URL.
import { parseArgs } from "node:util";
import { exitWith } from "../launcher/exit.js";
import { build } from "./build.js";

const { values, positionals } = parseArgs({ options: { clean: { type: "boolean" } }, allowPositionals: true });
await build(positionals, values).catch(exitWith);

import { mkdirSync, readdirSync } from "node:fs";
import { withLock } from "../../../toolchain/src/lock.js";
import { packagePath } from "../../../toolchain/src/package-path.js";
import { bundle } from "./bundle.js";
import { declarations } from "./declarations.js";
import { isStale, listOutputs, readStamp, stampFile } from "./outputs.js";
import { page } from "./page.js";
import { publish, replaceFile } from "./publish.js";

/** @import { Output } from "./outputs.js" */

const buildFolder = "packages/local/src/build";
const keepOldChunksMs = 10 * 60_000;

/**
 * Brings dist/ up to date. An output that fails keeps its last build and stops no other; they are thrown together.
 * @param {readonly string[]} [wanted] As for `listOutputs`.
 * @param {{ clean?: boolean }} [options] `clean` builds afresh and keeps no chunk of an earlier build, for a release.
 * @returns {Promise<void>}
 */
export async function build(wanted = [], { clean = false } = {}) {
  const unknown = wanted.find((name) => listOutputs([name]).length === 0);
  if (unknown) throw new Error(`There is no "${unknown}" to build. Choose from cli, client, types and handlers.`);
  const due = () => listOutputs(wanted).filter((output) => clean || isStale(output));
  if (due().length === 0) return;
  mkdirSync(packagePath("dist"), { recursive: true });
  const failures = await withLock(packagePath("dist/.lock"), () =>
    Promise.all(due().map((output) => buildOutput(output, clean).catch(({ message }) => `${output.file}: ${message}`))),
  );
  const report = failures.filter(Boolean).join("\n");
  if (report) throw new Error(report);
}

/**
 * @param {Output} output
 * @param {boolean} clean
 * @returns {Promise<void>}
 */
async function buildOutput(output, clean) {
  const startedAt = Date.now();
  const make = output.name === "web" ? page : output.kind === "types" ? declarations : bundle;
  const { files, inputs } = await make(output);
  const keepSince = Math.min(readStamp(output)?.startedAt ?? Infinity, startedAt - keepOldChunksMs);
  publish(output, files, clean ? Infinity : keepSince);
  const recipe = readdirSync(packagePath(buildFolder)).filter((file) => file.endsWith(".js"));
  inputs.push("package-lock.json", ...recipe.map((file) => `${buildFolder}/${file}`));
  replaceFile(stampFile(output), JSON.stringify({ startedAt, inputs }));
}

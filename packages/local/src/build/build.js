import { mkdirSync, readdirSync } from "node:fs";
import { withLock } from "../../../toolchain/src/lock.js";
import { packagePath } from "../../../toolchain/src/package-path.js";
import { bundle } from "./bundle.js";
import { declarations } from "./declarations.js";
import { isStale, listOutputs, readStamp, stampFile, web } from "./outputs.js";
import { page } from "./page.js";
import { plugin } from "./plugin.js";
import { publish, replaceFile } from "./publish.js";

/** @import { Output } from "./outputs.js" */
/** @import { Built } from "./publish.js" */

const buildFolder = "packages/local/src/build";
const keepOldChunksMs = 10 * 60_000;

/** @type {Record<string, (output: Output) => Promise<Built>>} */
const ownRecipes = {
  web: page,
  types: declarations,
  "sst-types": declarations,
  openclaw: plugin,
  "handlers/http": bundleWithPage,
};

/**
 * Brings dist/ up to date. An output that fails keeps its last build and stops no other; they are thrown together.
 * @param {readonly string[]} [wanted] As for `listOutputs`.
 * @param {{ clean?: boolean }} [options] `clean` builds afresh and keeps no chunk of an earlier build, for a release.
 * @returns {Promise<void>}
 */
export async function build(wanted = [], { clean = false } = {}) {
  const unknown = wanted.find((name) => listOutputs([name]).length === 0);
  if (unknown) {
    throw new Error(`There is no "${unknown}" to build. Choose from cli, client, types, handlers, sst and openclaw.`);
  }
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
  const make = ownRecipes[output.name] ?? bundle;
  const { files, inputs } = await make(output);
  const keepSince = Math.min(readStamp(output)?.startedAt ?? Infinity, startedAt - keepOldChunksMs);
  publish(output, files, clean ? Infinity : keepSince);
  const recipe = readdirSync(packagePath(buildFolder)).filter((file) => file.endsWith(".js"));
  inputs.push("package-lock.json", ...recipe.map((file) => `${buildFolder}/${file}`));
  replaceFile(stampFile(output), JSON.stringify({ startedAt, inputs }));
}

/**
 * A handler with the page beside it, so that its folder is all that there is to deploy.
 * @param {Output} output
 * @returns {Promise<Built>}
 */
async function bundleWithPage(output) {
  const parts = await Promise.all([page({ ...web, folder: output.folder }), bundle(output)]);
  const licences = `${output.folder}/LICENSES.txt`;
  const files = new Map(parts.flatMap((part) => [...part.files]));
  files.set(licences, parts.map((part) => part.files.get(licences)).join("\n---\n\n"));
  return { files, inputs: parts.flatMap(({ inputs }) => inputs) };
}

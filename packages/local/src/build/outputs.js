import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { packagePath } from "../../../toolchain/src/package-path.js";

/**
 * @typedef {object} Output One independently built part of dist/. Paths are relative to the package.
 * @property {string} name
 * @property {"cli" | "client" | "types" | "handlers" | "sst" | "openclaw"} kind
 * @property {string} entry
 * @property {string} file What users load, written last.
 * @property {string} folder Holds the files that `file` refers to, and nothing of another output.
 */

/** @typedef {{ startedAt: number, inputs: string[] }} Stamp */

const handlersFolder = "packages/functions/src/handlers";
const clientEntry = "packages/client/src/index.ts";
const componentEntry = "infra/mediabus.ts";

/**
 * A program that the document engine starts. It is built with the handlers, since the worker cannot do without it.
 * @type {Output}
 */
const documentParser = {
  name: "document-parser",
  kind: "handlers",
  entry: "packages/engines/src/document/parser/main.ts",
  file: "dist/document-parser/index.mjs",
  folder: "dist/document-parser",
};

/**
 * The page that the HTTP API serves. It too is built with the handlers, so that whatever deploys them has it.
 * @type {Output}
 */
export const web = {
  name: "web",
  kind: "handlers",
  entry: "packages/web/src/page.tsx",
  file: "dist/web/index.html",
  folder: "dist/web",
};

/** @type {Output} */
const openclaw = {
  name: "openclaw",
  kind: "openclaw",
  entry: "packages/openclaw/src/plugin.ts",
  file: "dist/openclaw/index.mjs",
  folder: "dist/openclaw",
};

/**
 * The SST component, its types, and the program that reads the config for it.
 * @type {Output[]}
 */
const component = [
  { name: "component", kind: "sst", entry: componentEntry, file: "dist/sst/index.js", folder: "dist/sst" },
  { name: "sst-types", kind: "types", entry: componentEntry, file: "dist/sst.d.ts", folder: "dist/sst-types" },
  {
    name: "deployment",
    kind: "sst",
    entry: "packages/runtime/src/print-deployment.ts",
    file: "dist/deployment/index.mjs",
    folder: "dist/deployment",
  },
];

/**
 * @param {readonly string[]} [wanted] Kinds, or names such as `handlers/worker`. All outputs if there are none.
 * @returns {Output[]}
 */
export function listOutputs(wanted = []) {
  /** @type {Output[]} */
  const outputs = [
    { name: "cli", kind: "cli", entry: "packages/cli/src/main.ts", file: "dist/cli.js", folder: "dist/cli" },
    { name: "client", kind: "client", entry: clientEntry, file: "dist/client.js", folder: "dist/client" },
    { name: "types", kind: "types", entry: clientEntry, file: "dist/client.d.ts", folder: "dist/types" },
    ...handlerOutputs(),
    ...[documentParser, web, openclaw, ...component].filter(({ entry }) => existsSync(packagePath(entry))),
  ];
  return outputs.filter(({ name, kind }) => wanted.length === 0 || wanted.includes(name) || wanted.includes(kind));
}

/**
 * @param {Output} output
 * @returns {boolean}
 */
export function isStale(output) {
  const stamp = readStamp(output);
  if (!stamp || !existsSync(packagePath(output.file))) return true;
  // Unlike the modification time, the change time also moves when an older file is copied over a newer one.
  const changedAt = (/** @type {string} */ input) => statSync(packagePath(input), { throwIfNoEntry: false })?.ctimeMs;
  return stamp.inputs.some((input) => (changedAt(input) ?? Infinity) >= stamp.startedAt);
}

/**
 * @param {Output} output
 * @returns {Stamp | undefined}
 */
export function readStamp(output) {
  const path = packagePath(stampFile(output));
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

/**
 * @param {Output} output
 * @returns {string}
 */
export function stampFile({ name }) {
  return `dist/.stamps/${name}.json`;
}

/** @returns {Output[]} */
function handlerOutputs() {
  const folder = packagePath(handlersFolder);
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => /^[\w-]+\.ts$/.test(file)) : [];
  return files.map((file) => {
    const name = `handlers/${basename(file, ".ts")}`;
    return {
      name,
      kind: "handlers",
      entry: `${handlersFolder}/${file}`,
      file: `dist/${name}/index.mjs`,
      folder: `dist/${name}`,
    };
  });
}

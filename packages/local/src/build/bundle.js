import { readFile } from "node:fs/promises";
import { basename, dirname, extname, join, relative } from "node:path";
import { build } from "esbuild";
import { packagePath } from "../../../toolchain/src/package-path.js";
import { licenceNotices } from "./licences.js";

/** @import { Output } from "./outputs.js" */
/** @import { Built } from "./publish.js" */

/** CommonJS dependencies call `require` for Node's own modules, and an ES module has none. */
const defineRequire =
  'import{createRequire as __requireFrom}from"node:module";const require=__requireFrom(import.meta.url);';

/**
 * Bundles an entry with its dependencies. What it imports dynamically goes into chunks that load on first use.
 * @param {Output} output
 * @returns {Promise<Built>}
 */
export async function bundle({ name, kind, entry, file, folder }) {
  const isClient = kind === "client";
  // These two are bundled again by their users' tools, and run on their users' Node.
  const isLibrary = isClient || name === "component";
  const { outputFiles, metafile } = await build({
    absWorkingDir: packagePath(),
    entryPoints: [{ in: entry, out: basename(file, extname(file)) }],
    outdir: dirname(file),
    outExtension: { ".js": extname(file) },
    chunkNames: join(relative(dirname(file), folder), "[name]-[hash]"),
    alias: { "@mediabus/engines/ocr/zxing-wasm": "zxing-wasm/reader/zxing_reader.wasm" },
    loader: { ".wasm": "file" },
    assetNames: join(relative(dirname(file), folder), "[name]-[hash]"),
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: isLibrary ? "node20" : "node24",
    // The AWS SDK's ES modules shake down to the commands in use; its CommonJS build does not.
    mainFields: ["module", "main"],
    // The client's types need zod installed anyway, and so its schemas combine with the user's own.
    external: isClient ? ["zod"] : ["@pulumi/*"],
    banner: { js: isLibrary ? "" : defineRequire },
    // The emulator cannot load a handler that awaits at its top level.
    supported: { "top-level-await": kind === "cli" || name === "deployment" },
    minify: true,
    // Keeping a name costs a call each time that a closure is made, which would double the time for a PDF.
    keepNames: name !== "document-parser",
    legalComments: "none",
    metafile: true,
    write: false,
    logLevel: "silent",
  });
  const inputs = Object.keys(metafile.inputs);
  const bundled = Object.values(metafile.outputs).flatMap((chunk) => Object.keys(chunk.inputs));
  /** @type {Built["files"]} */
  const files = new Map(outputFiles.map(({ path, contents }) => [relative(packagePath(), path), contents]));
  // The SILK decoder looks for its WebAssembly beside the chunk that it lands in.
  const silk = bundled.find((input) => input.includes("node_modules/silk-wasm/"));
  if (silk) files.set(join(folder, "silk.wasm"), await readFile(packagePath(dirname(silk), "silk.wasm")));
  files.set(join(folder, "LICENSES.txt"), licenceNotices(bundled));
  return { files, inputs: inputs.filter((input) => !/node_modules|:/.test(input)) };
}

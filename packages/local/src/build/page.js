import { dirname, join, relative } from "node:path";
import { build } from "esbuild";
import { packagePath } from "../../../toolchain/src/package-path.js";
import { licenceNotices } from "./licences.js";

/** @import { Output } from "./outputs.js" */
/** @import { Built } from "./publish.js" */

/**
 * Bundles the page for browsers: one script and one style sheet, beside the files that are served as they are.
 * @param {Output} output
 * @returns {Promise<Built>}
 */
export async function page({ entry, folder }) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: packagePath(),
    entryPoints: [entry, ...["index.html", "icon.svg"].map((name) => join(dirname(entry), name))],
    outdir: folder,
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    format: "esm",
    target: ["chrome123", "firefox128", "safari17.5"],
    minify: true,
    legalComments: "none",
    metafile: true,
    write: false,
    logLevel: "silent",
  });
  const inputs = Object.keys(metafile.inputs);
  /** @type {Built["files"]} */
  const files = new Map(outputFiles.map(({ path, contents }) => [relative(packagePath(), path), contents]));
  files.set(join(folder, "LICENSES.txt"), licenceNotices(inputs));
  return { files, inputs: inputs.filter((input) => !input.includes("node_modules")) };
}

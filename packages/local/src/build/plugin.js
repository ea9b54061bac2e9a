import { readFileSync } from "node:fs";
import { packagePath } from "../../../toolchain/src/package-path.js";
import { bundle } from "./bundle.js";

/** @import { Output } from "./outputs.js" */
/** @import { Built } from "./publish.js" */

const manifest = "packages/openclaw/openclaw.plugin.json";

/**
 * Makes a package of the OpenClaw plugin, with no dependencies, since OpenClaw installs a copy of its folder.
 * @param {Output} output
 * @returns {Promise<Built>}
 */
export async function plugin(output) {
  const { files, inputs } = await bundle(output);
  const { version, license } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const facts = { name: "mediabus", version, license, private: true, openclaw: { extensions: ["./index.mjs"] } };
  files.set(`${output.folder}/package.json`, `${JSON.stringify(facts, null, 2)}\n`);
  files.set(`${output.folder}/openclaw.plugin.json`, readFileSync(packagePath(manifest)));
  return { files, inputs: [...inputs, manifest, "package.json"] };
}

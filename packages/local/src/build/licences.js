import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "../../../toolchain/src/package-path.js";

/**
 * The licences that must travel with bundled code. Packages that have the same text share one copy of it.
 * @param {readonly string[]} inputs The bundled files, relative to the package.
 * @returns {string}
 */
export function licenceNotices(inputs) {
  const folders = new Set(inputs.flatMap((input) => input.match(/^[^:]*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  /** @type {Map<string, string[]>} */
  const packagesByText = new Map();
  for (const folder of [...folders].sort()) {
    const read = (/** @type {string} */ file) => readFileSync(packagePath(folder, file), "utf8").trim();
    const { name, version, license } = JSON.parse(read("package.json"));
    const files = readdirSync(packagePath(folder)).filter((file) => /^(licen[cs]e|notice)(\.\w+)?$/i.test(file));
    const text = files.map(read).join("\n\n") || `Licensed under ${license}. The package holds no licence file.`;
    packagesByText.set(text, [...(packagesByText.get(text) ?? []), `${name} ${version} (${license})`]);
  }
  const notices = [...packagesByText].map(([text, packages]) => `${packages.join("\n")}\n\n${text}\n`);
  return ["This bundle contains these packages. The source of each is on npm under its name.\n", ...notices].join(
    "\n---\n\n",
  );
}

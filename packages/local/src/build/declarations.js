import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { packagePath } from "../../../toolchain/src/package-path.js";
import { run } from "../../../toolchain/src/run.js";

/** @import { Output } from "./outputs.js" */
/** @import { Built } from "./publish.js" */

const importedModule = /(?<=\b(?:from |import\(|import )")[^"]+(?=")/g;

/**
 * Emits the declarations that an entry reaches, with imports of the private workspace packages made relative.
 * @param {Output} output
 * @returns {Promise<Built>}
 */
export async function declarations({ entry, file, folder }) {
  const scratch = mkdtempSync(packagePath("dist/.types-"));
  try {
    const inputs = await emit(entry, scratch);
    const published = (/** @type {string} */ source) =>
      join(folder, source.replace(/^packages\//, "")).replace(/\.ts$/, ".d.ts");
    /** @type {Built["files"]} */
    const files = new Map([[file, `export * from "${specifier(file, published(entry))}";\n`]]);
    const reached = new Set([entry]);
    for (const source of reached) {
      const text = readFileSync(join(scratch, source.replace(/\.ts$/, ".d.ts")), "utf8");
      const rewritten = text.replace(importedModule, (name) => {
        const target = sourceOf(name, source);
        if (target) reached.add(target);
        return target ? specifier(published(source), published(target)) : name;
      });
      files.set(published(source), rewritten);
    }
    return { files, inputs };
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/**
 * @param {string} entry
 * @param {string} outDir
 * @returns {Promise<string[]>} Our source files that the compiler read.
 */
async function emit(entry, outDir) {
  const project = join(outDir, "tsconfig.json");
  const compilerOptions = {
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: packagePath(),
    outDir,
    // Found through node_modules, core would count as a library, for which nothing is emitted.
    paths: { "@mediabus/core/*": [packagePath("packages/core/src/*.ts")] },
  };
  const config = { extends: packagePath("tsconfig.json"), compilerOptions, include: [], files: [packagePath(entry)] };
  writeFileSync(project, JSON.stringify(config));
  await run(packagePath("node_modules/.bin/tsc"), ["--project", project, "--noCheck"]);
  const emitted = readdirSync(outDir, { recursive: true, encoding: "utf8" });
  return emitted.filter((path) => path.endsWith(".d.ts")).map((path) => path.replace(/\.d\.ts$/, ".ts"));
}

/**
 * @param {string} name A module as `importer` names it.
 * @param {string} importer
 * @returns {string | undefined} Its source file, if it is one of ours.
 */
function sourceOf(name, importer) {
  if (name.startsWith(".")) return join(dirname(importer), name).replace(/\.js$/, ".ts");
  const [, workspace, path] = name.match(/^@mediabus\/([^/]+)\/(.+)$/) ?? [];
  return workspace && `packages/${workspace}/src/${path}.ts`;
}

/**
 * @param {string} from
 * @param {string} to
 * @returns {string}
 */
function specifier(from, to) {
  return `./${relative(dirname(from), to)}`.replace(/^\.\/\.\./, "..").replace(/\.d\.ts$/, ".js");
}

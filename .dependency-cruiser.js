const packages = (...names) => names.map((name) => `packages/${name}/`);

/** What each folder may import of the others. Tests may import anything. */
const mayImport = {
  "packages/core": [],
  "packages/toolchain": [],
  "packages/media": packages("core"),
  "packages/engines": packages("core", "media", "toolchain"),
  "packages/providers": packages("core", "media"),
  "packages/runtime": packages("core", "toolchain", "media", "engines", "providers"),
  "packages/http": packages("core"),
  "packages/functions": packages("core", "runtime", "http", "toolchain"),
  "packages/web": packages("core"),
  "packages/openclaw": packages("core", "client"),
  "packages/client": packages("core"),
  "packages/local": packages("core", "toolchain"),
  "packages/cli": packages("core", "toolchain", "runtime", "http", "client", "local"),
  infra: packages("core", "local"),
};

const directions = Object.entries(mayImport).map(([folder, allowed]) => ({
  name: "import-direction",
  from: { path: `^${folder}/` },
  to: { path: "^(packages|infra|test|examples)/", pathNot: [`${folder}/`, ...allowed].map((path) => `^${path}`) },
}));

const rules = [
  ...directions,
  {
    name: "core-is-pure",
    comment: "core knows nothing of AWS, files or the network. Biome keeps it from the globals process and fetch.",
    from: { path: "^packages/core/" },
    to: { pathNot: ["^packages/", "(^|/)node_modules/(zod|json5|p-limit|@exodus/bytes)/", "^(node:)?crypto$"] },
  },
  {
    name: "page-takes-only-types",
    comment: "core's code would bring zod and Node's modules into the browser.",
    from: { path: "^packages/web/" },
    to: { pathNot: ["^packages/web/", "(^|/)node_modules/preact/"], dependencyTypesNot: ["type-only"] },
  },
  {
    name: "launcher-runs-on-bare-node",
    comment: "The launcher starts on Node 20, before anything is installed.",
    from: { path: "^packages/(local/src/launcher|toolchain)/.+\\.js$" },
    to: { pathNot: "^packages/(local|toolchain)/.+\\.js$", dependencyTypesNot: ["core"] },
  },
  { name: "no-cycle", comment: "Imports of types count too.", from: {}, to: { circular: true } },
  { name: "no-folder-cycle", scope: "folder", from: { path: "^packages/core/src/" }, to: { circular: true } },
  { name: "import-resolves", from: {}, to: { couldNotResolve: true, pathNot: "^@pulumi/" } },
];

export default {
  forbidden: rules.map((rule) => ({ severity: "error", ...rule })),
  options: {
    exclude: "\\.test\\.ts$",
    doNotFollow: "node_modules|^\\.sst/",
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "node", "default", "types"],
      mainFields: ["main", "types"],
    },
  },
};

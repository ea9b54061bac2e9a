/** What each folder may import of the others. Tests may import anything. */
const mayImport = {
  "packages/core": [],
  "packages/media": ["packages/core"],
  "packages/providers": ["packages/core", "packages/media"],
  "packages/functions": ["packages/core", "packages/media", "packages/providers"],
  "packages/client": ["packages/core"],
  "packages/local": ["packages/core"],
  "packages/cli": ["packages/core", "packages/media", "packages/providers", "packages/client", "packages/local"],
  infra: ["packages/core", "packages/local/src/config-file.ts"],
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
    to: { pathNot: ["^packages/", "(^|/)node_modules/(zod|json5|@exodus/bytes)/", "^(node:)?crypto$"] },
  },
  {
    name: "launcher-runs-on-bare-node",
    comment: "The launcher starts on Node 20, before anything is installed.",
    from: { path: "^packages/local/src/(launcher|toolchain)/.+\\.js$" },
    to: { pathNot: "^packages/local/.+\\.js$", dependencyTypesNot: ["core"] },
  },
  { name: "no-cycle", from: {}, to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } } },
  { name: "import-resolves", from: {}, to: { couldNotResolve: true } },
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

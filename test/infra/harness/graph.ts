import { execFile } from "node:child_process";
import { mkdtempDisposableSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { runInNewContext } from "node:vm";
import { build, transformSync } from "esbuild";
import { ensurePlatform, repository } from "./platform.ts";

const configPath = join(repository, "sst.config.ts");

/**
 * Executes the real sst.config.ts, with SST's real components, as `sst deploy` would but under Pulumi's mocks.
 * Each resource is its inputs and outputs, with its Pulumi `type`, its logical name as `id`, and `retained`.
 */
export async function deployUnderMocks({ stage, config = undefined, secrets = {} }) {
  const platform = await ensurePlatform();
  // A checkout of its own, so that the developer's config file plays no part.
  using root = mkdtempDisposableSync(join(tmpdir(), "mediabus-infra-"));
  symlinkSync(join(repository, "packages"), join(root.path, "packages"));
  symlinkSync(join(platform, "../../node_modules"), join(root.path, "node_modules"));
  if (config) writeFileSync(join(root.path, "mediabus.config.json5"), config);

  const [programPath, graphPath] = [join(root.path, "program.mjs"), join(root.path, "graph.json")];
  await bundle({ platform, root: root.path, app: { ...appOf(stage), stage }, programPath, graphPath });
  const { PATH, HOME, XDG_CACHE_HOME, MEDIABUS_CACHE_DIR } = process.env;
  const secretVariables = Object.entries(secrets).map(([name, value]) => [`SST_SECRET_${name}`, value]);
  const env = { PATH, HOME, XDG_CACHE_HOME, MEDIABUS_CACHE_DIR, ...Object.fromEntries(secretVariables) };
  const { stderr } = await promisify(execFile)(process.execPath, [programPath], { cwd: root.path, env });

  const { resources, outputs } = JSON.parse(readFileSync(graphPath, "utf8").replaceAll(`${root.path}/`, ""));
  resources.sort((a, b) => (a.id < b.id ? -1 : 1));
  return {
    resources,
    outputs,
    stderr,
    imageConfig: JSON.parse(readFileSync(join(root.path, "dist/config.json"), "utf8")),
    /** The resources of one type, by the end of its name: `Queue`, `RolePolicy`. */
    all: (type) => resources.filter((resource) => resource.type.endsWith(`:${type}`)),
    get: (id) => resources.find((resource) => resource.id === id),
  };
}

/** SST evaluates `app` alone first, since its components need `$app` as they load. */
function appOf(stage) {
  const { code } = transformSync(readFileSync(configPath, "utf8"), { loader: "ts", format: "cjs" });
  const module = { exports: { default: undefined } };
  runInNewContext(code, { module, $config: (config) => config });
  return module.exports.default.app({ stage });
}

async function bundle({ platform, root, app, programPath, graphPath }) {
  const providers = JSON.parse(readFileSync(join(platform, "../provider-lock.json"), "utf8"));
  const globals = [{ alias: "sst", package: join(platform, "src/components/index.ts") }, ...providers]
    .map((provider) => `import * as ${provider.alias} from ${JSON.stringify(provider.package)};`)
    .join("");
  const paths = { home: root, root, work: dirname(platform), platform };
  const contents = `
    import * as pulumi from "@pulumi/pulumi";
    import { run } from ${JSON.stringify(join(platform, "src/auto/run.ts"))};
    import config from ${JSON.stringify(configPath)};
    import { runUnderMocks } from "./program.ts";
    await runUnderMocks({ pulumi, run, program: config.run, app: $app, graphPath: ${JSON.stringify(graphPath)} });`;

  await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    outfile: programPath,
    bundle: true,
    platform: "node",
    format: "esm",
    logLevel: "error",
    banner: { js: `const require = process.getBuiltinModule("module").createRequire(import.meta.url);` },
    define: {
      $app: JSON.stringify(app),
      $dev: "false",
      $cli: JSON.stringify({ command: "deploy", dev: false, paths, state: { version: {} } }),
    },
    inject: [join(platform, "src/shim/run.js")],
    external: ["@pulumi/*", "@pulumiverse/*", "@aws-sdk/*", "esbuild", "archiver", "glob", "vite"],
    plugins: [
      {
        name: "sst-globals",
        setup: ({ onLoad }) =>
          onLoad({ filter: /\.ts$/ }, ({ path }) =>
            /\/(\.sst|node_modules)\//.test(path)
              ? undefined
              : { contents: globals + readFileSync(path, "utf8"), loader: "ts" },
          ),
      },
    ],
  });
}

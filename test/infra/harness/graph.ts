import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempDisposableSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { runInNewContext } from "node:vm";
import { build, transformSync } from "esbuild";
import { ensurePlatform, repository } from "./platform.ts";
import { startSstServer } from "./sst-server.ts";

interface Deployment {
  stage: string;
  /** The text of mediabus.config.json5. */
  config?: string;
  secrets?: Record<string, string>;
  /** Options for a standalone component, in place of what sst.config.ts gives it. */
  args?: object;
  /** Another app: its name, the body of its `run()`, where `Mediabus` is in scope, and its files. */
  app?: { name: string; run: string; files?: Record<string, string> };
}

/** Executes our sst.config.ts, or another app that uses this checkout's component. */
export async function deployUnderMocks({ stage, config, secrets, args, app }: Deployment) {
  // A folder of its own, so that the developer's config file plays no part.
  using folder = mkdtempDisposableSync(join(tmpdir(), "mediabus-app-"));
  const root = folder.path;
  mkdirSync(join(root, "node_modules"));
  symlinkSync(repository, join(root, "node_modules/mediabus"));
  symlinkSync(join(repository, "infra"), join(root, "infra"));

  let source = readFileSync(join(repository, "sst.config.ts"), "utf8");
  if (args) source = source.replace("standalone: true,", () => `standalone: true, ...${JSON.stringify(args)},`);
  if (app) {
    source = `export default $config({
      app: () => ({ name: "${app.name}", home: "aws", removal: "retain" }),
      async run() { const { Mediabus } = await import("./infra/mediabus.ts"); ${app.run} },
    });`;
  }
  const files = { "sst.config.ts": source, ...(config && { "mediabus.config.json5": config }), ...app?.files };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  return await runApp(root, { stage, secrets });
}

/**
 * Executes the sst.config.ts in a folder, with SST's real components, as `sst deploy` would but under Pulumi's mocks.
 * Each resource is its inputs and outputs, with its Pulumi `type`, its logical name as `id`, `retained` and `pulumi`.
 */
export async function runApp(root: string, { stage, secrets = {}, node = process.execPath }) {
  const platform = await ensurePlatform();
  using scratch = mkdtempDisposableSync(join(tmpdir(), "mediabus-infra-"));
  await using server = await startSstServer(root);
  const [programPath, graphPath, dockerLog] = ["program.mjs", "graph.json", "docker.log"].map((name) =>
    join(scratch.path, name),
  );
  symlinkSync(join(platform, "../../node_modules"), join(scratch.path, "node_modules"));
  // A Docker that has no builder yet, in place of the developer's.
  writeFileSync(join(scratch.path, "docker"), `#!/bin/sh\necho "$*" >> "${dockerLog}"\n[ "$2" = create ]\n`, {
    mode: 0o755,
  });

  await bundle({ platform, root, app: { ...appOf(root, stage), stage }, programPath, graphPath });
  const { PATH, HOME, XDG_CACHE_HOME, MEDIABUS_CACHE_DIR, NODE_COMPILE_CACHE } = process.env;
  const env = {
    ...{ PATH: scratch.path + delimiter + PATH, HOME, XDG_CACHE_HOME, MEDIABUS_CACHE_DIR, SST_SERVER: server.url },
    NODE_COMPILE_CACHE,
    ...Object.fromEntries(Object.entries(secrets).map(([name, value]) => [`SST_SECRET_${name}`, value])),
  };
  const { stderr } = await promisify(execFile)(node, [programPath], { cwd: root, env });

  const { resources, outputs } = JSON.parse(readFileSync(graphPath, "utf8").replaceAll(`${repository}/`, ""));
  resources.sort((a, b) => (a.id < b.id ? -1 : 1));
  /** The resources of one type, by the end of its name: `Queue`, `RolePolicy`. */
  const all = (type) => resources.filter((resource) => resource.type.endsWith(`:${type}`));
  const images = all("Image").map(({ context, dockerfile }) => ({
    config: JSON.parse(readFileSync(join(context.location, "dist/config.json"), "utf8")),
    dockerfile: readFileSync(dockerfile.location, "utf8"),
  }));
  return {
    resources,
    outputs,
    stderr,
    images,
    imageConfig: images[0].config,
    dockerCommands: existsSync(dockerLog) ? readFileSync(dockerLog, "utf8").trim().split("\n") : [],
    /** What SST was asked to bundle, by the function's name. */
    builds: server.builds,
    all,
    get: (id) => resources.find((resource) => resource.id === id),
  };
}

/** SST evaluates `app` alone first, since its components need `$app` as they load. */
function appOf(root, stage) {
  const { code } = transformSync(readFileSync(join(root, "sst.config.ts"), "utf8"), { loader: "ts", format: "cjs" });
  const module = { exports: { default: undefined } };
  runInNewContext(code, { module, $config: (config) => config });
  return module.exports.default.app({ stage });
}

async function bundle({ platform, root, app, programPath, graphPath }) {
  const providers = JSON.parse(readFileSync(join(platform, "../provider-lock.json"), "utf8"));
  const globals = [{ alias: "sst", package: join(platform, "src/components/index.ts") }, ...providers]
    .filter(({ name }) => name === undefined || name === "aws" || name in (app.providers ?? {}))
    .map((provider) => `import * as ${provider.alias} from ${JSON.stringify(provider.package)};`)
    .join("");
  const paths = { home: root, root, work: join(root, ".sst"), platform };
  const contents = `
    import * as pulumi from "@pulumi/pulumi";
    import { run } from ${JSON.stringify(join(platform, "src/auto/run.ts"))};
    import config from ${JSON.stringify(join(root, "sst.config.ts"))};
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
          onLoad({ filter: /\.[jt]s$/ }, ({ path }) =>
            path.startsWith(join(platform, "../.."))
              ? undefined
              : { contents: globals + readFileSync(path, "utf8"), loader: "default" },
          ),
      },
    ],
  });
}

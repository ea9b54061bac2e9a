import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { installOnce } from "@mediabus/toolchain/install-once";
import { run } from "@mediabus/toolchain/run";

export const repository = join(import.meta.dirname, "../../..");
const lockFolder = join(repository, "test/infra/platform");
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/**
 * Unpacks SST's components and types, with the packages that they import, and gives their folder.
 * It stays apart from the repository's own `.sst`, which is for real deployments.
 */
export async function ensurePlatform() {
  const { version } = readJson(repository, "node_modules/sst/package.json");
  const lock = readFileSync(join(lockFolder, "package-lock.json"));
  const name = `sst-${version}-${createHash("sha256").update(lock).digest("hex").slice(0, 8)}`;
  const folder = realpathSync(await installOnce({ name, title: `SST ${version}'s platform`, install }, console.error));

  // infra/tsconfig.json finds them through this link.
  const link = join(repository, "node_modules/.cache/sst");
  if (!existsSync(link) || realpathSync(link) !== folder) {
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(folder, `${link}${process.pid}`);
    renameSync(`${link}${process.pid}`, link);
  }
  return join(folder, ".sst/platform");
}

async function install({ directory, scratch }) {
  cpSync(lockFolder, directory, { recursive: true });
  await run("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", directory], { cwd: directory });

  // `sst install` asks a registry about each provider. This one answers with the locked versions.
  await using registry = createServer((request, response) => {
    const manifest = join(directory, "node_modules", dirname(decodeURIComponent(request.url)), "package.json");
    if (existsSync(manifest)) response.end(readFileSync(manifest));
    else response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
  await once(registry, "listening");

  // The CLI unpacks beside the config, which it bundles and evaluates first.
  cpSync(join(repository, "sst.config.ts"), join(directory, "sst.config.ts"));
  symlinkSync(join(repository, "infra"), join(directory, "infra"));
  await run(join(repository, "node_modules/.bin/sst"), ["install", "--stage", "test"], {
    cwd: directory,
    env: {
      NPM_REGISTRY: `http://127.0.0.1:${(registry.address() as AddressInfo).port}`,
      SST_TELEMETRY_DISABLED: "1",
      // These skip the downloads of Pulumi's engine and of Bun, and Bun's install.
      SST_SKIP_DEPENDENCY_CHECK: "1",
      SST_BUN_PATH: "true",
      XDG_CONFIG_HOME: scratch,
    },
  });
  unlinkSync(join(directory, "infra"));
  checkVersions(readJson(directory, ".sst/platform/package.json"));
}

function checkVersions({ dependencies, devDependencies }) {
  for (const [name, locked] of Object.entries(readJson(lockFolder, "package.json").dependencies)) {
    const wanted = (dependencies[name] ?? devDependencies[name])?.replace(/^v/, "");
    if (wanted !== locked) throw new Error(`SST now wants ${name} ${wanted}. Update test/infra/platform and its lock.`);
  }
}

import { execFile } from "node:child_process";
import { promisify } from "node:util";

const name = "mediabus";
const patienceMs = 10 * 60_000;

let booting: Promise<void> | undefined;

/**
 * Finding no BuildKit builder running, Pulumi's provider starts one and gives it 30 s, which the first pull of its
 * image can miss. So one is started here. The provider finds it unasked: a name in the state would bind later
 * deployments to this machine.
 */
export function bootBuilder(): Promise<void> {
  if ($util.runtime.isDryRun() || process.env.BUILDX_BUILDER) return Promise.resolve();
  booting ??= buildx("inspect", "--bootstrap", name)
    .catch(() => buildx("create", "--bootstrap", "--driver", "docker-container", "--name", name))
    // An image that has not changed needs no Docker.
    .catch(({ message }) => console.warn(`If the worker image has to be built, start Docker first. ${message}`));
  return booting;
}

async function buildx(...args: string[]): Promise<void> {
  await promisify(execFile)("docker", ["buildx", ...args], { timeout: patienceMs });
}

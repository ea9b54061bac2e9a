import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { installOnce } from "@mediabus/toolchain/install-once";
import { run } from "@mediabus/toolchain/run";
import { expect, vi } from "vitest";

const version = "2026.9.6";
const token = "the-test-gateway";

/** So that OpenClaw calls and announces nothing beyond the servers that it is given. */
const quietConfig = {
  update: { checkOnStart: false },
  telemetry: { enabled: false },
  models: { catalogRefresh: { enabled: false } },
  discovery: { mdns: { mode: "off" } },
};
const quietEnv = {
  OPENCLAW_DISABLE_BONJOUR: "1",
  OPENCLAW_NO_AUTO_UPDATE: "1",
  OPENCLAW_NO_RESPAWN: "1",
  OPENCLAW_OFFLINE: "1",
  AWS_EC2_METADATA_DISABLED: "true",
};

async function install({ directory }) {
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefix", directory];
  await run("npm", ["install", `openclaw@${version}`, ...flags], { cwd: directory });
}

/** OpenClaw's own command, from npm, with `home` as its home and none of the developer's variables. */
export async function openClawIn(home: string, variables: Record<string, string>) {
  const folder = await installOnce(
    { name: `openclaw-${version}`, title: `OpenClaw ${version}`, install },
    console.error,
  );
  const configPath = join(home, ".openclaw/openclaw.json");
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: join(home, "tmp"), ...quietEnv, ...variables };
  mkdirSync(join(home, ".openclaw"), { recursive: true });
  mkdirSync(env.TMPDIR);
  const port = await freePort();
  const gateway = { mode: "local", bind: "loopback", port, auth: { mode: "token", token } };
  writeFileSync(configPath, JSON.stringify({ ...quietConfig, gateway }));

  function start(...args: string[]) {
    const child = spawn(process.execPath, [join(folder, "node_modules/openclaw/openclaw.mjs"), ...args], {
      cwd: home,
      env,
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    return { child, output, ended: once(child, "close") };
  }

  return {
    async run(...args: string[]) {
      const { output, ended } = start(...args);
      expect((await ended)[0], output.stdout + output.stderr).toBe(0);
      return output.stdout;
    },
    configure(addition: object) {
      writeFileSync(configPath, JSON.stringify(merged(JSON.parse(readFileSync(configPath, "utf8")), addition)));
    },
    async startGateway() {
      const { child, output, ended } = start("gateway", "run");
      const stop = async () => void (child.kill("SIGTERM") && (await ended));
      const isReady = () => expect(output.stdout + output.stderr).toMatch(/\[gateway\] ready/);
      await vi.waitFor(isReady, { timeout: 180_000, interval: 200 }).catch(async (error) => {
        await stop();
        throw error;
      });
      return { output, [Symbol.asyncDispose]: stop };
    },
  };
}

function merged(base, addition) {
  if (typeof base !== "object" || Array.isArray(addition)) return addition;
  const added = Object.entries(addition).map(([name, value]) => [name, merged(base[name], value)]);
  return { ...base, ...Object.fromEntries(added) };
}

/** OpenClaw's gateway does not take port 0. */
async function freePort() {
  await using server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { startEmulator } from "@mediabus/local/stack/emulator";
import { ensureTools } from "@mediabus/runtime/tools";
import { expect, onTestFinished, test } from "vitest";

const { pythonPath } = await ensureTools({ needs: ["emulator"], progress: console.error });

/** Zombies are left out: they have ended, and wait only for the system to notice. */
const processesIn = (group) =>
  execFileSync("ps", ["-A", "-o", "pgid=,stat="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([pgid, state]) => Number(pgid) === group && !state.startsWith("Z"));

const remains = ({ pid, directory }) => ({ processes: processesIn(pid).length, files: existsSync(directory) });

test.for(["SIGINT", "SIGKILL"])("%s to its owner's process group leaves no handler, child or file", async (signal) => {
  const owner = spawn(process.execPath, [join(import.meta.dirname, "harness/busy-emulator.ts")], {
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void owner.kill());
  const emulator = JSON.parse((await once(owner.stdout, "data"))[0]);
  expect(remains(emulator)).toEqual({ processes: 3, files: true });

  process.kill(-owner.pid, signal);
  await expect.poll(() => remains(emulator), { timeout: 20_000 }).toEqual({ processes: 0, files: false });
});

test("a taken port is refused, and can be had once it is free; stopping leaves nothing", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  await once(other, "listening");
  const { port } = other.address() as AddressInfo;
  await expect(startEmulator({ pythonPath, env: {}, port })).rejects.toThrow(`Cannot listen on port ${port}`);

  await once(other.close(), "close");
  const emulator = await startEmulator({ pythonPath, env: {}, port });
  await emulator.stop();
  expect(emulator.endpoint).toBe(`http://127.0.0.1:${port}`);
  expect(remains(emulator)).toEqual({ processes: 0, files: false });
});

test.for([
  ["/no/such/python", /ENOENT.*mediabus doctor/],
  [process.execPath, /exit code 9.*mediabus doctor.*bad option/s],
])("an emulator that cannot start says why (%#)", async ([broken, explanation]) => {
  await expect(startEmulator({ pythonPath: String(broken), env: {} })).rejects.toThrow(explanation);
});

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { tinyCheckout } from "../../../../test/support/checkout.ts";

const cli = "packages/cli/src/main.ts";
const echo = "console.log(JSON.stringify({ args: process.argv.slice(2), cwd: process.cwd() }));";

describe("the launcher in a bare checkout", () => {
  it("installs and builds once, again after an edit, and keeps its progress off standard output", () => {
    const { root, write } = tinyCheckout({ [cli]: echo });
    const launcher = join(root, "packages/local/src/launcher/mediabus.js");
    const start = () => spawnSync(process.execPath, [launcher, "a b", "--json"], { cwd: root, encoding: "utf8" });
    const stdout = `${JSON.stringify({ args: ["a b", "--json"], cwd: root })}\n`;

    expect(start()).toMatchObject({ status: 0, stdout, stderr: "Installing npm packages\nBuilding mediabus\n" });
    expect(start()).toMatchObject({ status: 0, stdout, stderr: "" });
    write(cli, "process.exitCode = 3;");
    expect(start()).toMatchObject({ status: 3, stdout: "", stderr: "Building mediabus\n" });
    write(cli, "const = 1;");
    expect(start()).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("main.ts:1") });
  });

  it("runs `npm start` in the folder where it was typed", () => {
    const { root } = tinyCheckout({ [cli]: echo });
    const cwd = join(root, "packages");
    const { stdout } = spawnSync("npm", ["start", "--silent", "--", "note.oga"], { cwd, encoding: "utf8" });
    expect(JSON.parse(stdout)).toEqual({ args: ["demo", "note.oga"], cwd });
  });
});

it("the command ends with a launcher that is killed", async () => {
  const { root } = tinyCheckout({ [cli]: 'setInterval(() => {}, 1000); console.log("ready");' });
  const script = `import { handOver } from ${JSON.stringify(join(import.meta.dirname, "hand-over.js"))};
    await handOver(process.execPath, ["packages/local/src/launcher/mediabus.js"], { isOurs: true });`;
  const launcher = spawn(process.execPath, ["--input-type=module", "--eval", script], { cwd: root });
  await once(launcher.stdout, "data");
  launcher.kill("SIGKILL");
  // The command holds the other end of the pipes.
  expect(await once(launcher, "close")).toEqual([null, "SIGKILL"]);
});

describe("handing over to another Node", () => {
  function handOver(program: string) {
    const script = `import { handOver } from ${JSON.stringify(join(import.meta.dirname, "hand-over.js"))};
      await handOver(process.execPath, ["--eval", ${JSON.stringify(program)}]);`;
    const launcher = spawn(process.execPath, ["--input-type=module", "--eval", script]);
    onTestFinished(() => void launcher.stdin.end());
    return launcher;
  }
  const waiting = 'process.stdin.resume(); console.log("ready");';

  it("passes the standard streams through", async () => {
    const launcher = handOver("process.stdin.pipe(process.stdout)");
    launcher.stdin.write("hello");
    expect(`${await once(launcher.stdout, "data")}`).toBe("hello");
  });

  it.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)(
    "lets the program handle %s and choose the exit code",
    async (signal) => {
      const launcher = handOver(`process.on("${signal}", () => process.exit(7)); ${waiting}`);
      await once(launcher.stdout, "data");
      launcher.kill(signal);
      expect(await once(launcher, "exit")).toEqual([7, null]);
    },
  );

  it("dies of the signal that the program died of", async () => {
    const launcher = handOver(waiting);
    await once(launcher.stdout, "data");
    launcher.kill("SIGTERM");
    expect(await once(launcher, "exit")).toEqual([null, "SIGTERM"]);
  });
});

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { expect, test, vi } from "vitest";
import { runProgram } from "./run-program.ts";

const shell = (script, options = {}) => runProgram("/bin/sh", ["-c", script], { env: {}, ...options });

/** A zombie has ended too: in a container there may be nobody to collect it. */
const hasEnded = (pid) =>
  vi.waitFor(
    () => expect(`${spawnSync("ps", ["-o", "stat=", "-p", `${pid}`]).stdout}`.trim()).toMatch(/^(Z.*)?$/),
    10_000,
  );

test("passes arguments as they are, and only the given environment", async () => {
  const args = ["$(id)", "a b; echo c", "*", "é'\""];
  const script = "console.log(JSON.stringify([process.argv.slice(1), process.env.ONLY, process.env.PATH]))";
  const { stdout } = await runProgram(process.execPath, ["-e", script, ...args], { env: { ONLY: "this" } });
  expect(JSON.parse(`${stdout}`)).toEqual([args, "this", null]);
});

test("names the exit code and keeps standard error", async () => {
  expect(await shell("echo no model >&2; exit 3")).toMatchObject({
    ok: false,
    ending: "exited with code 3",
    stderr: "no model\n",
  });
});

test("names the signal", async () => {
  expect(await shell("kill -KILL $$")).toMatchObject({ ok: false, ending: "was killed by SIGKILL" });
});

test.for([
  ["/no/such/program", [], "ENOENT"],
  ["/bin/sh", ["a\0b"], "ERR_INVALID_ARG_VALUE"],
])("says why %s could not be started", async ([command, args, code]) => {
  expect(await runProgram(command, args, { env: {} })).toMatchObject({ ending: `could not be started (${code})` });
});

test.for(["yes", "yes >&2"])("stops a flood from `%s`", async (script) => {
  const result = await shell(script, { maxOutputBytes: 100_000 });
  expect(result).toMatchObject({ ok: false, ending: "wrote more than 100000 bytes and was stopped" });
  expect(result.stdout.length + result.stderr.length).toBeLessThan(300_000);
});

test.runIf(process.platform === "linux")("stops a program that takes too much memory", async () => {
  const script = "const held = Buffer.alloc(2e8, 1); setInterval(() => held, 1000)";
  const result = await runProgram(process.execPath, ["-e", script], { env: {}, maxMemoryBytes: 150e6 });
  expect(result).toMatchObject({ ok: false, exceeded: "memory" });
});

test("an abort ends the grandchildren too, and rejects with its reason", async () => {
  const controller = new AbortController();
  let grandchild = 0;
  const onOutput = (chunk) => {
    grandchild = Number(chunk);
    controller.abort(new Error("out of time"));
  };
  const script = "trap '' TERM; sleep 600 & echo $!; wait";
  await expect(shell(script, { signal: controller.signal, onOutput })).rejects.toThrow("out of time");
  await hasEnded(grandchild);
});

test("does not wait for, or leave, what a program put in the background", async () => {
  const { ok, stdout } = await shell("sleep 600 & echo $!");
  expect(ok).toBe(true);
  await hasEnded(Number(stdout));
});

test("Ctrl-C ends the program, and still ends us", async () => {
  const script = `
    const { runProgram } = await import(${JSON.stringify(`${import.meta.dirname}/run-program.ts`)});
    await runProgram("/bin/sh", ["-c", "echo $$; sleep 600"], { env: {}, onOutput: (pid) => process.stdout.write(pid) });`;
  const parent = spawn(process.execPath, ["--input-type=module", "-e", script]);
  const [pid] = await once(parent.stdout, "data");
  parent.kill("SIGINT");
  expect(await once(parent, "exit")).toEqual([null, "SIGINT"]);
  await hasEnded(Number(pid));
});

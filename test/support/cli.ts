import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";

export const repository = join(import.meta.dirname, "../..");
export const cliPath = join(repository, "dist/cli.js");
export const englishNote = join(repository, "test/fixtures/speech/english.ogg");

export interface Place {
  cwd: string;
  env?: Record<string, string | undefined>;
  /** What starts the command, if not Node on the bundle. */
  command?: string[];
}

/** Starts the real command. */
export function startCli(args: string[], { cwd, env, command = [process.execPath, cliPath] }: Place) {
  const [program, ...first] = command;
  const child = spawn(program, [...first, ...args], {
    cwd,
    // No test may find a stack that a developer has running.
    env: { ...process.env, FORCE_COLOR: undefined, MEDIABUS_STACKS_DIR: join(cwd, ".stacks"), ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const ended = once(child, "close").then(([code]) => ({ ...output, code, json: () => JSON.parse(output.stdout) }));
  return {
    child,
    output,
    ended,
    shows: (name: "stdout" | "stderr", pattern: RegExp) =>
      vi.waitFor(() => expect(output[name], output.stderr).toMatch(pattern), { timeout: 50_000, interval: 20 }),
    /** Signals the command alone, so that ending its children is left to it. */
    pressCtrlC() {
      child.kill("SIGINT");
      return ended;
    },
  };
}

export const runCli = (args: string[], place: Place) => startCli(args, place).ended;

/** The value that a command prints under `--json`, where it must succeed. */
export async function cliJson(args: string[], place: Place) {
  const run = await runCli([...args, "--json"], place);
  expect(run.code, run.stderr).toBe(0);
  return run.json();
}

function processes() {
  const lines = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" }).trim().split("\n");
  const all = lines.map((line) => line.trim().split(/\s+/));
  return all.filter(([, , state]) => !state.startsWith("Z")).map(([pid, parent]) => ({ pid: +pid, parent: +parent }));
}

export function descendantsOf(root: number) {
  const all = processes();
  const family = new Set([root]);
  for (const member of family) for (const { pid, parent } of all) if (parent === member) family.add(pid);
  return [...family].slice(1);
}

export const stillRunning = (pids: number[]) => processes().filter(({ pid }) => pids.includes(pid));

/** The code blocks in one language on a page under docs/. */
export function examplesIn(page: string, language: string) {
  const text = readFileSync(join(repository, "docs", page), "utf8");
  return [...text.matchAll(/^```(\w+)\n(.*?)^```/gms)].flatMap(([, name, code]) => (name === language ? [code] : []));
}

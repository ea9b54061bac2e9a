import { spawn } from "node:child_process";
import { once } from "node:events";
import { lutimesSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { scratchFolder } from "../../../test/support/scratch-folder.ts";
import { cacheDirectory, cachePath, isInstalled } from "./cache.js";
import { installOnce, type Recipe } from "./install-once.js";

const writing = (text: string): Recipe => ({
  name: "tool-1",
  title: "the tool",
  install: async ({ directory }) => writeFileSync(join(directory, "program"), text),
});
const quietly = () => {};
const program = () => readFileSync(join(cachePath("tool-1"), "program"), "utf8");
const leftovers = () =>
  readdirSync(cacheDirectory()).filter(
    (name) => name !== "tool-1" && name !== basename(realpathSync(cachePath("tool-1"))),
  );

/** Another process that installs the tool, and stops half way until its standard input is closed. */
async function setupUnderWay() {
  const script = `
    import { writeFileSync } from "node:fs";
    import { text } from "node:stream/consumers";
    import { installOnce } from ${JSON.stringify(join(import.meta.dirname, "install-once.js"))};
    const install = async ({ directory }) => {
      writeFileSync(directory + "/program", "half");
      console.log(directory);
      await text(process.stdin);
      writeFileSync(directory + "/program", "theirs");
    };
    await installOnce({ name: "tool-1", title: "the tool", install }, () => {});`;
  const child = spawn(process.execPath, ["--input-type=module", "--eval", script]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = once(child, "exit");
  await once(child.stdout, "data");
  return { child, ended };
}

beforeEach(() => {
  vi.stubEnv("MEDIABUS_CACHE_DIR", join(scratchFolder(), "a cache"));
  return () => vi.unstubAllEnvs();
});

describe("installing a tool once", () => {
  it("tells the user on first use, and is silent and does nothing on the second", async () => {
    const progress = vi.fn();
    await installOnce(writing("first"), progress);
    await installOnce(writing("second"), progress);
    expect(program()).toBe("first");
    expect(progress.mock.calls.flat()).toEqual([
      expect.stringMatching(/^Setting up the tool/),
      expect.stringMatching(/^Set up the tool in/),
    ]);
    expect(leftovers()).toEqual([]);
  });

  it("leaves the files where the recipe put them, as conda needs", async () => {
    const install = vi.fn(writing("").install);
    const folder = await installOnce({ ...writing(""), install }, quietly);
    expect(install).toHaveBeenCalledWith(expect.objectContaining({ directory: realpathSync(folder) }));
  });

  it("keeps nothing of a recipe that fails, and says which tool it was", async () => {
    const failing = { ...writing(""), install: () => Promise.reject(new Error("no network")) };
    await expect(installOnce(failing, quietly)).rejects.toThrow(/Could not set up the tool .*no network/);
    expect(readdirSync(cacheDirectory())).toEqual([]);
  });

  it("installs again when the user has deleted the tool's folder", async () => {
    rmSync(realpathSync(await installOnce(writing("first"), quietly)), { recursive: true });
    await installOnce(writing("second"), quietly);
    expect(program()).toBe("second");
  });

  it("names the setting when the cache cannot be written", async () => {
    writeFileSync(cacheDirectory(), "a file is in the way");
    await expect(installOnce(writing(""), quietly)).rejects.toThrow("Set MEDIABUS_CACHE_DIR");
  });
});

describe("two setups at once", () => {
  it("makes the second wait, and use what the first installed", async () => {
    const { child } = await setupUnderWay();
    expect(isInstalled("tool-1")).toBe(false);
    const progress = vi.fn(() => void child.stdin.end());
    await installOnce(writing("ours"), progress);
    expect(progress.mock.calls).toEqual([["Waiting for another setup of the tool"]]);
    expect(program()).toBe("theirs");
  });

  it("keeps the first to finish, untouched, even if the lock fails", async () => {
    const { child, ended } = await setupUnderWay();
    rmSync(cachePath("tool-1.lock"));
    await installOnce(writing("ours"), quietly);
    child.stdin.end();
    expect(await ended).toEqual([0, null]);
    expect(program()).toBe("ours");
    expect(leftovers()).toEqual([]);
  });
});

describe("an interrupted setup", () => {
  it.each(["SIGINT", "SIGKILL"] as const)(
    "is not mistaken for a finished one after %s, and is cleared",
    async (signal) => {
      const { child, ended } = await setupUnderWay();
      child.kill(signal);
      await ended;
      expect(isInstalled("tool-1")).toBe(false);
      await installOnce(writing("ours"), quietly);
      expect(program()).toBe("ours");
      expect(leftovers()).toEqual([]);
    },
  );

  it("is taken over by a setup that was waiting for it", async () => {
    const { child } = await setupUnderWay();
    await installOnce(writing("ours"), () => void child.kill("SIGKILL"));
    expect(program()).toBe("ours");
  });

  it("on another host is taken over once its lock has gone silent", async () => {
    await installOnce({ ...writing(""), name: "other" }, quietly);
    symlinkSync("1_elsewhere", cachePath("tool-1.lock"));
    const lines: string[] = [];
    await installOnce(writing("ours"), (line) => {
      if (lines.push(line) === 1) lutimesSync(cachePath("tool-1.lock"), 0, 0);
    });
    expect(lines[0]).toMatch(/^Waiting/);
    expect(program()).toBe("ours");
  });
});

import { join } from "node:path";
import { ensureTools } from "@mediabus/runtime/tools";
import { installOnce } from "@mediabus/toolchain/install-once";
import { printProgress } from "@mediabus/toolchain/progress";
import { run } from "@mediabus/toolchain/run";

/** A Python in the cache that has one package from PyPI. */
export async function pythonWith(name: string, version: string) {
  const install = async ({ directory }: { directory: string }) => {
    const { pythonPath } = await ensureTools({ needs: ["emulator"], progress: printProgress });
    await run(pythonPath, ["-I", "-m", "venv", directory]);
    await run(join(directory, "bin/python"), ["-I", "-m", "pip", "install", "--no-compile", `${name}==${version}`]);
  };
  const title = `Python's ${name} ${version}`;
  return join(await installOnce({ name: `python-${name}-${version}`, title, install }, printProgress), "bin/python");
}

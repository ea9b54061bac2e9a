import { join } from "node:path";
import { cachePath } from "./cache.js";
import { createCondaEnvironment } from "./conda.js";
import { installOnce } from "./install-once.js";
import type { Progress } from "./progress.js";
import { run } from "./run.js";

const pythonVersion = "3.12.15";
export const emulatorVersion = "1.5.33";
const emulatorName = `ministack-${emulatorVersion}-python-${pythonVersion}`;

export function pythonPath(): string {
  return join(cachePath(emulatorName), "bin/python");
}

export function ensureEmulator(progress: Progress): Promise<string> {
  return installOnce(
    {
      name: emulatorName,
      title: `MiniStack ${emulatorVersion}`,
      async install({ directory, scratch }) {
        const packages = [`python==${pythonVersion}`, "pip"];
        await createCondaEnvironment({ prefix: directory, scratch, packages, progress });
        // -I keeps the user's own Python packages from passing for MiniStack's dependencies.
        await run(join(directory, "bin/python"), ["-I", "-m", "pip", "install", `ministack==${emulatorVersion}`], {
          env: { PIP_REQUIRE_VIRTUALENV: "0", PIP_USER: "0" },
        });
      },
    },
    progress,
  );
}

import { join } from "node:path";
import { cachePath } from "./cache.js";
import { createCondaEnvironment } from "./conda.js";
import { installOnce } from "./install-once.js";
import { ensureNode, isOnSupportedNode, nodePath, nodeVersion } from "./node.js";
import type { Progress } from "./progress.js";
import { run } from "./run.js";
import { sideBySide, type Toolset } from "./toolset.ts";

const pythonVersion = "3.12.15";
const emulatorVersion = "1.5.33";
const emulatorName = `ministack-${emulatorVersion}-python-${pythonVersion}`;

/** MiniStack, and the Node that it runs handlers on. */
export function emulatorToolset(): Toolset {
  return {
    tools: {
      nodePath: { path: nodePath(), name: "Node.js", version: isOnSupportedNode ? process.versions.node : nodeVersion },
      pythonPath: { path: join(cachePath(emulatorName), "bin/python"), name: "MiniStack", version: emulatorVersion },
    },
    install: (progress) => sideBySide([ensureEmulator(progress), ensureNode(progress)]),
  };
}

function ensureEmulator(progress: Progress): Promise<string> {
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

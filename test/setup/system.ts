import { toolVariable } from "@mediabus/core/tools";
import { build } from "@mediabus/local/build/build";
import { ensureTools } from "@mediabus/runtime/tools";
import { printProgress } from "@mediabus/toolchain/progress";
import { speechTools } from "../support/speech.ts";

/** A failed build ends the run, since the last bundles are still there and tests would pass on them. */
export default async function setUpSystem() {
  // A tool that cannot be installed fails only the tests that need it.
  await Promise.all([setUpTools().catch(({ message }) => printProgress(message)), build()]);
}

async function setUpTools() {
  const tools = await ensureTools({
    needs: ["speech", "picture", "emulator"],
    isComplete: true,
    progress: printProgress,
  });
  for (const name of Object.keys(speechTools())) process.env[toolVariable(name)] = tools[name];
}

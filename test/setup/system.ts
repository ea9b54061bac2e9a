import { toolVariable } from "@mediabus/core/tools";
import { build } from "@mediabus/local/build/build";
import { ensureTools } from "@mediabus/runtime/tools";
import { printProgress } from "@mediabus/toolchain/progress";
import { speechTools } from "../support/speech.ts";

/** A part that fails is only reported here, so that it fails the tests that need it and no others. */
export default async function setUpSystem() {
  const report = ({ message }: Error) => printProgress(message);
  await Promise.all([setUpTools().catch(report), build().catch(report)]);
}

async function setUpTools() {
  const tools = await ensureTools({
    needs: ["speech", "picture", "emulator"],
    isComplete: true,
    progress: printProgress,
  });
  for (const name of Object.keys(speechTools())) process.env[toolVariable(name)] = tools[name];
}

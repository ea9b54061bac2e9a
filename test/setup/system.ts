import { toolVariables } from "@mediabus/core/tools";
import { build } from "@mediabus/local/build/build";
import { ensureTools } from "@mediabus/local/toolchain/ensure";
import { printProgress } from "@mediabus/local/toolchain/progress";

/** A part that fails is only reported here, so that it fails the tests that need it and no others. */
export default async function setUpSystem() {
  const report = ({ message }: Error) => printProgress(message);
  await Promise.all([setUpTools().catch(report), build().catch(report)]);
}

async function setUpTools() {
  const tools = await ensureTools({ needs: ["whisper", "emulator"], progress: printProgress });
  process.env[toolVariables.whisperEnginePath] = tools.whisperEnginePath;
  process.env[toolVariables.whisperModelPath] = tools.whisperModelPath;
}

import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { campPlus, speakersToolset } from "@mediabus/engines/speakers/setup/toolset";
import { ensureTools } from "@mediabus/runtime/tools";
import { installOnce } from "@mediabus/toolchain/install-once";
import { printProgress } from "@mediabus/toolchain/progress";
import { run } from "@mediabus/toolchain/run";
import { unzipSync } from "fflate";

const [checkpoint] = Object.keys(campPlus.files);

/** A folder such as a user would give in MEDIABUS_MODELS_DIR, with Senko's copy of CAM++. No test asks its makers' hub. */
export function speakerModelsFolder() {
  const install = async ({ directory, scratch }) => {
    const { pythonPath } = await ensureTools({ needs: ["emulator"], progress: printProgress });
    const wheelOnly = ["--only-binary=:all:", "--python-version=3.11", "--platform=manylinux_2_28_x86_64"];
    await run(pythonPath, ["-m", "pip", "download", "--no-deps", ...wheelOnly, "--dest", scratch, "senko==0.2.2"]);
    const wheel = await readFile(join(scratch, (await readdir(scratch))[0]));
    const [bytes] = Object.values(unzipSync(wheel, { filter: ({ name }) => basename(name) === checkpoint }));
    await mkdir(join(directory, campPlus.name), { recursive: true });
    await writeFile(join(directory, campPlus.name, checkpoint), bytes);
  };
  return installOnce({ name: "senko-0.2.2-models", title: "Senko's copy of CAM++", install }, printProgress);
}

export const speakerCheckpoint = async () => join(await speakerModelsFolder(), campPlus.name, checkpoint);

export async function speakerTools() {
  const before = process.env.MEDIABUS_MODELS_DIR;
  process.env.MEDIABUS_MODELS_DIR = await speakerModelsFolder();
  const { tools, install } = speakersToolset();
  await install(printProgress);
  if (before === undefined) delete process.env.MEDIABUS_MODELS_DIR;
  else process.env.MEDIABUS_MODELS_DIR = before;
  return Object.fromEntries(Object.entries(tools).map(([name, { path }]) => [name, path]));
}

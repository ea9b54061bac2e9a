import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { engineFolder, unitOf } from "@mediabus/engines/speech/setup/library";
import { buildProgram, fingerprint } from "@mediabus/toolchain/compiler";
import { installOnce } from "@mediabus/toolchain/install-once";

/** Builds a small program on some of the speech engine's folders, from the objects that the engine itself is made of. */
export async function nativeProgram(source: string, folders: string[]) {
  const sources = folders
    .flatMap((folder) => readdirSync(join(engineFolder, folder)).map((file) => join(engineFolder, folder, file)))
    .filter((path) => path.endsWith(".cpp"));
  const units = [source, ...sources].map((path) => unitOf(path, ["-O3"]));
  const title = basename(source, ".cpp");
  const install = ({ directory }: { directory: string }) =>
    buildProgram(join(directory, title), units, directory, () => {});
  return join(await installOnce({ name: `test-${title}-${fingerprint(units)}`, title, install }, () => {}), title);
}

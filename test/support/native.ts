import { basename, join } from "node:path";
import { kernelUnits, ownUnit, sourcesIn } from "@mediabus/engines/native/sources";
import { buildProgram, fingerprint } from "@mediabus/toolchain/compiler";
import { installOnce } from "@mediabus/toolchain/install-once";

/** Builds a small program on the kernels and on some folders of `engines`. */
export async function nativeProgram(source: string, folders: string[] = []) {
  const units = [...[source, ...folders.flatMap(sourcesIn)].map(ownUnit), ...kernelUnits()];
  const title = basename(source, ".cpp");
  const install = ({ directory }: { directory: string }) =>
    buildProgram(join(directory, title), units, directory, () => {});
  return join(await installOnce({ name: `test-${title}-${fingerprint(units)}`, title, install }, () => {}), title);
}

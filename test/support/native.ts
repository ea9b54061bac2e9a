import { basename, join } from "node:path";
import { kernelUnits, ownUnit, sourcesIn } from "@mediabus/engines/native/sources";
import { buildProgram, fingerprint, type Target, thisMachine } from "@mediabus/toolchain/compiler";
import { installOnce } from "@mediabus/toolchain/install-once";

const sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/** A bad access, a leak or undefined behaviour ends the program. */
export const sanitized: Target = {
  flags: [...thisMachine.flags, ...sanitizers, "-g1", "-O1"],
  linkFlags: [...thisMachine.linkFlags.filter((flag) => flag !== "-s"), ...sanitizers],
};

/** Builds a program on the kernels and on some folders of `engines`. By default it shares the engines' own objects. */
export async function nativeProgram(main: string, folders: string[] = [], target = thisMachine) {
  // A model's reader ties it to the rest of the speech engine.
  const files = folders.flatMap(sourcesIn).filter((path) => basename(path) !== "reader.cpp");
  const units = [...[...new Set([main, ...files])].map(ownUnit), ...kernelUnits()];
  const title = basename(main, ".cpp");
  const name = `test-${title}-${fingerprint(units, target)}`;
  const install = ({ directory }: { directory: string }) =>
    buildProgram(join(directory, title), units, directory, () => {}, target);
  return join(await installOnce({ name, title, install }, () => {}), title);
}

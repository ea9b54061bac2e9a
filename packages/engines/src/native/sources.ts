import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Unit } from "@mediabus/toolchain/compiler";
import { packagePath } from "@mediabus/toolchain/package-path";

/** The C++ files in and below one of this package's folders, such as `picture/native`. */
export function sourcesIn(folder: string): string[] {
  const root = packagePath(`packages/engines/src/${folder}`);
  return readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".cpp"))
    .sort()
    .map((name) => join(root, name));
}

/** A file of ours that reads no library's headers. Warnings differ among compilers, so only our tests make them errors. */
export function ownUnit(source: string): Unit {
  const checks = process.env.MEDIABUS_STRICT_BUILD ? ["-Wall", "-Wextra", "-Werror"] : [];
  return { source, flags: ["-O3"], checks, pin: "" };
}

/** The products and the reader of weights. Every program shares their objects. */
export const kernelUnits = (): Unit[] => sourcesIn("native").map(ownUnit);

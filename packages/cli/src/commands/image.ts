import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { Failure } from "@mediabus/core/failure";
import { writeImageContext } from "@mediabus/local/image-context";
import { packagePath } from "@mediabus/toolchain/package-path";
import { type Invocation, loadConfig } from "../invocation.ts";

export async function image({ output }: { output: string }, invocation: Invocation): Promise<void> {
  const folder = resolve(output);
  // It is emptied first.
  const isOurs = ["Dockerfile", "own-models"].every((name) => existsSync(join(folder, name)));
  if (existsSync(folder) && readdirSync(folder).length > 0 && !isOurs) {
    throw new Failure("badRequest", `${folder} holds other files. Give --output a new or empty folder.`);
  }
  writeImageContext(folder, { packageRoot: packagePath(), config: await loadConfig(invocation), target: "serve" });
  invocation.terminal.print({ folder }, [`Now run: docker build --target serve --tag mediabus ${folder}`]);
}

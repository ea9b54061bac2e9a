import { createHash } from "node:crypto";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { installOnce } from "@mediabus/toolchain/install-once";
import type { Progress } from "@mediabus/toolchain/progress";
import { run } from "@mediabus/toolchain/run";
import { sideBySide } from "@mediabus/toolchain/toolset";

export const onnxRuntimeVersion = "1.31.1";
export const onnxRuntimeName = `onnxruntime-${onnxRuntimeVersion}`;

/** Microsoft's own packages. We take this machine's part of them, and run none of their install scripts. */
const packages = [
  {
    name: "onnxruntime-node",
    sha512: "ijnSghbDHVWaQ2nDPmVccPlCHI8kH1Mx1aJ4a/qzRP16bBcVs4E3EqZQKZCkhWnbqN1tuQWxagimFtDpbPYYQw==",
    kept: ["package.json", "dist", `bin/napi-v6/${process.platform}/${process.arch}`],
  },
  {
    name: "onnxruntime-common",
    sha512: "F+nnYNiQtmNJ95V6R/isBJqiVpdANCrsMEg1OaF+Bkbl3GAtzWLR7Ng17Ld0QtYtYJyotOHPJzOQn1Y6PLZjpg==",
    kept: ["package.json", "dist/cjs"],
  },
];

/** Gives a folder whose node_modules has ONNX Runtime. It asks npm, so that the user's registry and proxy apply. */
export function ensureOnnxRuntime(progress: Progress): Promise<string> {
  const install = ({ directory, scratch }: { directory: string; scratch: string }): Promise<void> =>
    sideBySide(
      packages.map(async ({ name, sha512, kept }) => {
        const options = ["--ignore-scripts", "--no-json", "--no-dry-run", "--pack-destination", scratch];
        await run("npm", ["pack", `${name}@${onnxRuntimeVersion}`, ...options], { cwd: scratch });
        const archive = join(scratch, `${name}-${onnxRuntimeVersion}.tgz`);
        if (
          createHash("sha512")
            .update(await readFile(archive))
            .digest("base64") !== sha512
        ) {
          throw new Error(`Your npm registry's ${name} is not the pinned file. Check \`npm config get registry\`.`);
        }
        const folder = join(directory, "node_modules", name);
        await mkdir(folder, { recursive: true });
        await run("tar", [
          "-xzf",
          archive,
          "-C",
          folder,
          "--strip-components=1",
          ...kept.map((path) => `package/${path}`),
        ]);
      }),
    );
  return installOnce({ name: onnxRuntimeName, title: `ONNX Runtime ${onnxRuntimeVersion}`, install }, progress);
}

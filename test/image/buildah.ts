import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Config } from "@mediabus/core/config";
import { writeImageContext } from "@mediabus/local/image-context";
import { cachePath } from "@mediabus/toolchain/cache";
import { installOnce } from "@mediabus/toolchain/install-once";
import { packagePath } from "@mediabus/toolchain/package-path";
import { printProgress } from "@mediabus/toolchain/progress";
import { run } from "@mediabus/toolchain/run";
import { modelsFolder } from "../support/pp-ocr.ts";
import { speakerModelsFolder } from "../support/speakers.ts";

const base = "localhost/base";
/** Lambda's own user, which is not the Dockerfile's. */
const lambdaUser = { uid: 993, gid: 990 };

// A store of our own leaves the user's images alone, and keeps the layers for the next run.
const store = ["--root", cachePath("buildah/images"), "--runroot", cachePath("buildah/run")];
const env = { BUILDAH_ISOLATION: "chroot" };
const buildah = async (...args: string[]) => (await run("buildah", [...store, ...args], { env })).trim();

/** PP-OCR and CAM++ are copies in a folder such as a user would give, since not every network reaches their makers. */
async function ownModels(folder: string) {
  for (const source of [await modelsFolder(), await speakerModelsFolder()]) {
    cpSync(source, folder, { recursive: true, dereference: true });
  }
  return folder;
}

/** Builds the real Dockerfile, from the context that a deployment would give it. `log` is buildah's. */
export async function buildImage(config: Config, { target = "worker", withOwnModels = true } = {}) {
  await ensureBase();
  await using folder = await mkdtempDisposable(join(tmpdir(), "mediabus-image-"));
  const context = join(folder.path, "context");
  if (withOwnModels) process.env.MEDIABUS_MODELS_DIR = await ownModels(join(folder.path, "models"));
  writeImageContext(context, { packageRoot: packagePath(), config, target });
  delete process.env.MEDIABUS_MODELS_DIR;
  printProgress("Building the image, which takes some minutes the first time");
  const log = await buildah(
    ...["build", "--layers", "--pull-never", "--target", target, "--tag", `localhost/${target}`, ...ownMicromamba()],
    ...["--build-arg", `BASE=${base}`, context],
  );
  return { ...JSON.parse(await buildah("inspect", "--type", "image", `localhost/${target}`)).OCIv1.config, log };
}

export async function createContainer(target = "worker") {
  const name = await buildah("from", "--pull-never", `localhost/${target}`);
  const asUser = ["run", ...(target === "worker" ? ["--user", `${lambdaUser.uid}:${lambdaUser.gid}`] : [])];
  return {
    shell: (script: string) => buildah(...asUser, name, "--", "sh", "-c", script),
    start(command: string[], variables: Record<string, string>) {
      const settings = Object.entries(variables).flatMap(([key, value]) => ["--env", `${key}=${value}`]);
      return spawn("buildah", [...store, ...asUser, ...settings, name, "--", ...command], {
        env: { ...process.env, ...env },
        stdio: ["ignore", "pipe", "pipe"],
      });
    },
    /** Where this machine sees the container's files. */
    mount: () => buildah("mount", name),
    [Symbol.asyncDispose]: async () => void (await buildah("rm", name)),
  };
}

/** Stands in for debian:bookworm-slim, so that the test needs Debian's packages and no image registry. */
async function ensureBase() {
  if (await buildah("images", "--quiet", base).catch(() => false)) return;
  const slim = ["doc", "info", "locale", "man"].map((folder) => `--dpkgopt=path-exclude=/usr/share/${folder}/*`);
  const debian = await installOnce(
    {
      name: "debian-bookworm",
      title: "a Debian file system",
      async install({ directory }) {
        await run("mmdebstrap", ["--variant=minbase", ...slim, "bookworm", join(directory, "root.tar")]);
      },
    },
    printProgress,
  );
  const container = await buildah("from", "scratch");
  await buildah("add", container, join(debian, "root.tar"), "/");
  await buildah("config", "--env", "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", container);
  // Not an address, so no build asks that hub for a model.
  await buildah("config", "--env", "MODELSCOPE_ENDPOINT=closed", container);
  const authorities = process.env.NODE_EXTRA_CA_CERTS;
  if (authorities && existsSync(authorities)) {
    const path = "/usr/local/share/ca-certificates/host.crt";
    await buildah("copy", container, authorities, path);
    await buildah("config", "--env", `NODE_EXTRA_CA_CERTS=${path}`, container);
  }
  await buildah("commit", "--rm", container, base);
}

/** Lends the build this machine's micromamba, if it has one, so that the test does not depend on GitHub. */
function ownMicromamba() {
  const path = execFileSync("sh", ["-c", "command -v micromamba || true"], { encoding: "utf8" }).trim();
  return path ? ["--volume", `${path}:/usr/bin/micromamba:ro`] : [];
}

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ensurePlatform, repository } from "./platform.ts";

await ensurePlatform();
const tsc = join(repository, "node_modules/.bin/tsc");
process.exitCode = spawnSync(tsc, ["--project", join(repository, "infra")], { stdio: "inherit" }).status ?? 1;

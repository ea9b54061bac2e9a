// Usage: npm run bench [-- subject...]
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { basename, join } from "node:path";
import setUpFfmpeg from "../setup/ffmpeg.ts";
import setUpSystem from "../setup/system.ts";

const scriptOf = (subject: string) => join(import.meta.dirname, `${subject}.ts`);

/** A file that exports something is a module that the subjects share. */
const subjects = readdirSync(import.meta.dirname)
  .filter((file) => /^[\w-]+\.ts$/.test(file) && file !== basename(import.meta.filename))
  .map((file) => basename(file, ".ts"))
  .filter((subject) => !/^export /m.test(readFileSync(scriptOf(subject), "utf8")));

const chosen = process.argv.length > 2 ? process.argv.slice(2) : subjects;
const unknown = chosen.find((subject) => !subjects.includes(subject));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from ${subjects.join(", ")}.`);
  process.exit(2);
}

await setUpFfmpeg();
await setUpSystem();
await import("../setup/isolation.ts");

const hardware = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${hardware}; ${process.platform} ${process.arch}; Node ${process.versions.node}; load ${loadavg()[0]}`);

for (const subject of chosen) {
  console.log(`\n## ${subject}\n`);
  const { status } = spawnSync(process.execPath, [scriptOf(subject)], { stdio: "inherit" });
  if (status !== 0) {
    console.error(`The ${subject} benchmark failed.`);
    process.exitCode = 1;
  }
}

import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cachePath } from "@mediabus/toolchain/cache";
import * as z from "zod";

/** How `mediabus local` tells other commands where it runs. Each stack has a file, so several can be up at once. */
const LocalRecord = z.object({
  formatVersion: z.literal(1),
  pid: z.number(),
  startedAt: z.number(),
  folder: z.string(),
  address: z.object({
    endpoint: z.string(),
    inboxBucket: z.string(),
    resultsBucket: z.string(),
    busName: z.string(),
    apiFunction: z.string(),
    region: z.string(),
    httpUrl: z.string().optional(),
    credentials: z.object({ accessKeyId: z.string(), secretAccessKey: z.string() }),
  }),
});
type LocalRecord = z.infer<typeof LocalRecord>;
export type LocalAddress = LocalRecord["address"];

const recordsFolder = (): string => process.env.MEDIABUS_STACKS_DIR || cachePath("stacks");

export function addressOf(stack: LocalAddress): LocalAddress {
  return LocalRecord.shape.address.parse(stack);
}

export async function recordLocalStack(address: LocalAddress): Promise<AsyncDisposable> {
  const { pid } = process;
  const record: LocalRecord = { formatVersion: 1, pid, startedAt: Date.now(), folder: process.cwd(), address };
  const path = join(recordsFolder(), `${pid}.json`);
  await mkdir(recordsFolder(), { recursive: true });
  await writeFile(`${path}.partial`, JSON.stringify(record));
  await rename(`${path}.partial`, path);
  return { [Symbol.asyncDispose]: () => rm(path, { force: true }) };
}

/** The newest stack that was started in this folder, or else the newest of all. */
export async function findLocalStack(): Promise<LocalAddress | undefined> {
  const names = await readdir(recordsFolder()).catch(() => []);
  const records = await Promise.all(names.filter((name) => name.endsWith(".json")).map(readRecord));
  // A stack that was killed outright leaves its file behind.
  const running = records.flat().filter(({ pid }) => isRunning(pid));
  running.sort((a, b) => b.startedAt - a.startedAt);
  return (running.find(({ folder }) => folder === process.cwd()) ?? running[0])?.address;
}

async function readRecord(name: string): Promise<LocalRecord[]> {
  try {
    return [LocalRecord.parse(JSON.parse(await readFile(join(recordsFolder(), name), "utf8")))];
  } catch {
    // Its stack has just stopped, or belongs to another version of mediabus.
    return [];
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

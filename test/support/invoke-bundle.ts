import { execFile } from "node:child_process";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";

const caller = `
  const [bundle, event] = process.argv.slice(1);
  const { handler } = await import(bundle);
  const answer = await handler(JSON.parse(event), { getRemainingTimeInMillis: () => 60_000 });
  process.stdout.write("\\n" + JSON.stringify(answer ?? null), () => process.exit());`;

/** Calls a bundle's `handler` once, in a process that has only these variables, and gives its answer. */
export async function invokeBundle(bundle: string, event: object, env: Record<string, string>) {
  const args = ["--input-type=module", "--eval", caller, pathToFileURL(bundle).href, JSON.stringify(event)];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env });
  return JSON.parse(stdout.split("\n").at(-1));
}

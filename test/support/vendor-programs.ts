import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Capability } from "@mediabus/core/capability";
import { scratchFolder } from "./scratch-folder.ts";
import { sampleOf } from "./vendor-call.ts";
import { type EngineSetup, entryFor, readThrough } from "./vendor-engine.ts";

export const systemPath = "/usr/bin:/bin";

/** A shell script that stands in for a user's program. Gives its path. */
export function program(name: string, script: string, folder = scratchFolder()) {
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return join(folder, name);
}

/** A script that prints each argument in brackets. */
export const echoArguments = `printf '[%s]' "$@"`;

interface Run extends EngineSetup {
  capability?: Capability;
  path?: string;
  /** More of the entry, as the config spells it. */
  settings?: object;
}

/** What the engine makes of a sample through a `cli` entry. */
export async function runCli(
  command: string,
  args: string[],
  { capability = "audio", path, settings, ...setup }: Run = {},
) {
  const entry = entryFor(capability, { type: "cli", command, args, ...settings });
  return readThrough(entry, path ?? (await sampleOf(capability)), {
    ...setup,
    env: { PATH: systemPath, ...setup.env },
  });
}

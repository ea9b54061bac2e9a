import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Kind } from "@mediabus/core/kind";
import { scratchFolder } from "./scratch-folder.ts";
import { sampleOf } from "./vendor-call.ts";
import { entryFor, type ReaderSetup, readThrough } from "./vendor-reader.ts";

export const systemPath = "/usr/bin:/bin";

/** A shell script that stands in for a user's program. Gives its path. */
export function program(name: string, script: string, folder = scratchFolder()) {
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return join(folder, name);
}

/** A script that prints each argument in brackets. */
export const echoArguments = `printf '[%s]' "$@"`;

interface Run extends ReaderSetup {
  kind?: Kind;
  path?: string;
  /** More of the entry, as the config spells it. */
  settings?: object;
}

/** What the engine makes of a sample through a `cli` entry. */
export async function runCli(command: string, args: string[], { kind = "audio", path, settings, ...setup }: Run = {}) {
  const entry = entryFor(kind, { type: "cli", command, args, ...settings });
  return readThrough(entry, path ?? (await sampleOf(kind)), {
    ...setup,
    env: { PATH: systemPath, ...setup.env },
  });
}

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliJson, type Place, startCli } from "./cli.ts";

interface Options extends Place {
  flags?: string[];
  /** Written to the folder as its config file. */
  config?: object;
}

/** The real `mediabus serve` on a port that the system chooses. Its data is in `cwd`, so a second start there has it. */
export async function startServe({ flags = [], config, ...place }: Options) {
  if (config) writeFileSync(join(place.cwd, "mediabus.config.json5"), JSON.stringify(config));
  const run = startCli(["serve", "--port", "0", "--json", ...flags], place);
  const url: string = await new Promise((resolve, reject) => {
    run.child.stdout.once("data", (line) => resolve(JSON.parse(line).url ?? Promise.reject(new Error(line))));
    run.ended.then(({ stderr }) => reject(new Error(`serve ended: ${stderr}`)));
  });
  return {
    ...run,
    url,
    data: join(place.cwd, ".mediabus"),
    createKey: (tenant: string, { scopes = [] } = {}): Promise<{ id: string; key: string }> =>
      cliJson(["keys", "create", "--tenant", tenant, ...scopes.flatMap((scope) => ["--scope", scope])], place),
    revokeKey: (id: string) => cliJson(["keys", "revoke", id], place),
    stop: run.pressCtrlC,
    kill() {
      run.child.kill("SIGKILL");
      return run.ended;
    },
    [Symbol.asyncDispose]: async () => void (await run.pressCtrlC()),
  };
}

export type Serve = Awaited<ReturnType<typeof startServe>>;

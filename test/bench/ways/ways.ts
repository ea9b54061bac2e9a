import { openAsBlob, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { connect } from "@mediabus/client/index";
import { generateMusicHere } from "@mediabus/runtime/here/music";
import { ensureTools } from "@mediabus/runtime/tools";
import { repository, runCli } from "../../support/cli.ts";
import { parseConfig } from "../../support/config.ts";
import { connectMcp } from "../../support/mcp.ts";
import { startServe } from "../../support/serve.ts";
import { startTestStack } from "../../support/stack.ts";
import { localRunner } from "../../support/understand.ts";

/** `read` gives the result, and `compose` gives the task once the caller has its track. */
export interface Way {
  read(path: string): Promise<{ attachments: { outcome: string; attempts: object[] }[] }>;
  compose(prompt: string): Promise<{ state: string; attempts: object[] }>;
}

interface Setting {
  cwd: string;
  config: object;
  keys: Record<string, string>;
}

/** Each starts a way in, which lasts until `running` is disposed. */
export const ways: Record<string, (setting: Setting, running: AsyncDisposableStack) => Promise<Way>> = {
  async "In process"({ cwd: directory, config: written, keys: env }) {
    const { config } = parseConfig(JSON.stringify(written));
    const runner = await localRunner({ config, env, tools: await ensureTools({ needs: [], progress() {} }) });
    return {
      read: (path) => runner.understand({ paths: [path] }),
      compose: async (prompt) => (await generateMusicHere({ arguments: { prompt }, config, env, directory })).details,
    };
  },

  async Command({ cwd, config, keys: env }) {
    writeFileSync(join(cwd, "mediabus.config.json5"), JSON.stringify(config));
    const command = [process.execPath, join(repository, "packages/local/src/launcher/mediabus.js")];
    const run = async (...args: string[]) => (await runCli([...args, "--json"], { cwd, env, command })).json();
    return {
      read: (path) => run("understand", path),
      compose: async (prompt) => (await run("music", "generate", "--prompt", prompt)).details,
    };
  },

  async serve({ cwd, config, keys: env }, running) {
    const { url } = running.use(await startServe({ cwd, config, env }));
    const post = async (path: string, body: FormData | Blob) =>
      (await fetch(`${url}${path}?wait=600`, { method: "POST", body })).json();
    return {
      async read(path) {
        const form = new FormData();
        form.set("file", await openAsBlob(path), "file");
        return post("/v1/messages", form);
      },
      async compose(prompt) {
        const task = await post("/v1/music", new Blob([JSON.stringify({ prompt })], { type: "application/json" }));
        await (await fetch(new URL(task.tracks[0].url, url))).bytes();
        return task;
      },
    };
  },

  async Client({ cwd, config, keys: env }, running) {
    return through(await connect({ url: running.use(await startServe({ cwd, config, env })).url }));
  },

  async MCP({ cwd, config, keys: env }, running) {
    writeFileSync(join(cwd, "mediabus.config.json5"), JSON.stringify(config));
    const { call } = running.use(
      await connectMcp(
        ["mcp", "--root", cwd, "--root", join(repository, "node_modules/.cache"), "--root", repository],
        { cwd, env },
      ),
    );
    return {
      read: async (path) => (await call("understand_media", { paths: [path] })).details,
      compose: async (prompt) => (await call("music_generate", { prompt })).details,
    };
  },

  async Stack({ config, keys }, running) {
    const { endpoint } = running.use(await startTestStack({ config, keys, workerConcurrency: 1 }));
    return through(await connect({ stage: "local", endpoint }));
  },
};

function through(mediabus: Awaited<ReturnType<typeof connect>>): Way {
  return {
    read: async (path) => mediabus.waitForResult((await mediabus.upload(path)).messageId),
    async compose(prompt) {
      const { details } = await mediabus.music.generate({ prompt });
      await buffer((await fetch(await mediabus.presignDownload(details.tracks[0].uri))).body);
      return details;
    },
  };
}

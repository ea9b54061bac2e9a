import { copyFile, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { englishNote } from "./cli.ts";
import { fixture } from "./fixtures.ts";
import { startVendorServer } from "./vendor-server.ts";

/**
 * What the docs assume a user has: note.oga, photo.jpg, a config, and keys for OpenAI and MiniMax, which a loopback
 * server plays. It refuses a music prompt that says "refused", and never answers one that says "endless".
 */
export async function usersFolder() {
  const track = await readFile(await fixture("voice.mp3"));
  const vendor = await startVendorServer((request) => {
    if (!request.path.endsWith("/music_generation")) return;
    const { prompt } = request.json();
    if (prompt.includes("endless")) return { fault: "hang" };
    if (prompt.includes("refused")) return { json: { base_resp: { status_code: 1026, status_msg: "sensitive" } } };
    return { json: { data: { audio: track.toString("hex"), status: 2 }, base_resp: { status_code: 0 } } };
  });
  const config = {
    models: { providers: { openai: { baseUrl: `${vendor.url}/v1` }, minimax: { baseUrl: vendor.url } } },
    tools: { media: { audio: { scope: { rules: [{ action: "deny", match: { channel: "discord" } }] } } } },
  };
  const cwd = await realpath(await mkdtemp(join(tmpdir(), "mediabus-user-")));
  await copyFile(englishNote, join(cwd, "note.oga"));
  await copyFile(await fixture("photo.jpg"), join(cwd, "photo.jpg"));
  await writeFile(join(cwd, "mediabus.config.json5"), JSON.stringify(config));
  afterAll(() => Promise.all([vendor.stop(), rm(cwd, { recursive: true })]));
  const env = { OPENAI_API_KEY: "sk-openai-not-real", MINIMAX_API_KEY: "sk-minimax-not-real" };
  return { cwd, env, config, vendor, track };
}

export type UsersFolder = Awaited<ReturnType<typeof usersFolder>>;

import { copyFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { examplesIn } from "../support/cli.ts";
import { line, pdfOf } from "../support/documents/pdf.ts";
import { connectMcp } from "../support/mcp.ts";
import { musicKeys, startMusicVendors } from "../support/music-vendors.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { usersFolder } from "../support/users-folder.ts";

const user = await usersFolder();
const { args } = JSON.parse(examplesIn("cli.md", "json")[0]).mcpServers.mediabus;
const mcp = await connectMcp(args, user);
afterAll(() => mcp.client.close());

test("the server offers its tools, with the music tool's own parameters", async () => {
  const { tools } = await mcp.client.listTools();
  const parameters = Object.fromEntries(tools.map((tool) => [tool.name, Object.keys(tool.inputSchema.properties)]));

  expect(parameters).toEqual({
    understand_media: ["paths", "caption", "options"],
    music_generate:
      "action prompt model lyrics instrumental image images durationSeconds format filename timeoutMs".split(" "),
    music_cancel: ["taskId"],
  });
  expect(tools[0].annotations.readOnlyHint).toBe(false);
  expect(tools[1].inputSchema).toMatchObject({
    additionalProperties: false,
    properties: { format: { enum: ["mp3", "wav"] } },
  });
});

test.for([
  [{ lyrics: null }, {}],
  [{ format: "" }, {}],
  [{ format: "MP3" }, { format: "mp3" }],
  [{ duration_seconds: 30 }, { durationSeconds: 30 }],
])("music_generate reads %j as the api function does", async ([written, applied]) => {
  const { details } = await mcp.call("music_generate", { prompt: "lo-fi", ...written });

  expect(details.applied).toEqual({ mode: "generate", timeoutMs: 360_000, ...applied });
});

test("understand_media gives the body, which says once why a file was not read", async () => {
  writeFileSync(join(user.cwd, "empty.oga"), "");

  const { text, details, isError } = await mcp.call("understand_media", { paths: ["note.oga", "empty.oga"] });

  expect(isError).toBe(false);
  expect(text).toMatch(/^\[Audio\]\nTranscript:\nSee you at noon\.\n\n\[Not read: empty\.oga: [^\n]+\]$/);
  expect(details.body).toBe(text);
  expect(JSON.stringify(details).split("See you at noon")).toHaveLength(2);
});

test("understand_media takes options, and refuses one that names a model", async () => {
  const ask = (image) => mcp.call("understand_media", { paths: ["photo.jpg"], options: { image } });

  expect(await ask({ prompt: "Which shape is it?" })).toMatchObject({ isError: false });
  expect(user.vendor.requests.filter(({ body }) => body.includes("Which shape is it?"))).toHaveLength(1);
  expect(await ask({ model: "other" })).toMatchObject({ isError: true, text: expect.stringContaining("model") });
});

test("understand_media says what a partial result lacks", async () => {
  const note = readFileSync(join(user.cwd, "note.oga"));
  writeFileSync(join(user.cwd, "cut.oga"), note.subarray(0, Math.floor(note.length * 0.8)));

  const { text, details } = await mcp.call("understand_media", { paths: ["cut.oga"] });

  expect(text).toMatch(/\n\[Incomplete: .*cut short/);
  expect([text.split("is cut short").length, details.attachments[0].partial]).toEqual([2, true]);
});

test("understand_media says that the config kept a file out", async () => {
  await using discord = await connectMcp([...args, "--channel", "discord"], user);

  expect((await discord.call("understand_media", { paths: ["note.oga"] })).text).toMatch(
    /^Note on note\.oga: It was not read/,
  );
});

test("music_generate saves the track", async () => {
  const { details, isError } = await mcp.call("music_generate", { prompt: "lo-fi", instrumental: true });

  expect(isError).toBe(false);
  expect(readFileSync(new URL(details.tracks[0].uri)).equals(user.track)).toBe(true);
  expect(details.text).toContain(details.tracks[0].filename);
});

test("understand_media reads a range of pages", async () => {
  writeFileSync(
    join(user.cwd, "five.pdf"),
    pdfOf(["One", "Two", "Three", "Four", "Five"].map((word) => line(`${word} is here.`))),
  );
  const ask = async (pages) =>
    (await mcp.call("understand_media", { paths: ["five.pdf"], options: { document: { pages } } })).text;

  const text = await ask({ first: 2, last: 3 });

  expect(text.match(/\w+(?= is here)/g)).toEqual(["Two", "Three"]);
  expect(text).toContain("Of its 5 pages");
  expect(await ask({ first: 9, last: 9 })).toContain("ends with page 5");
});

test("a client's timeout does not cancel a track, which action=status then gives", async () => {
  const vendors = await startMusicVendors();
  onTestFinished(vendors.stop);
  const release = vendors.hold("slow waltz");
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "mediabus.config.json5"), JSON.stringify(vendors.config()));
  await using server = await connectMcp(args, { cwd, env: musicKeys });

  const giveUp = new AbortController();
  const call = server.client.callTool(
    { name: "music_generate", arguments: { prompt: "slow waltz" } },
    undefined,
    giveUp,
  );
  await vi.waitUntil(() => vendors.paidFor("slow waltz").length > 0, 20_000);
  giveUp.abort();
  await expect(call).rejects.toThrow();
  await server.client.ping();
  release();

  expect((await server.call("music_generate", { action: "status" })).details).toMatchObject({ state: "succeeded" });
  expect(vendors.paidFor("slow waltz")).toHaveLength(1);
});

test.for([
  ["understand_media", { paths: ["gone.oga"] }, /no file at/],
  ["understand_media", { paths: [] }, /paths/],
  ["music_generate", {}, /prompt/],
  ["music_generate", { prompt: "lo-fi", lyric: "La" }, /lyric/],
  ["music_generate", { prompt: "lo-fi", images: 3 }, /images/],
  ["music_generate", { action: "GENERATE", prompt: "refused" }, /contentPolicy|sensitive/],
  ["music_generate", { prompt: "refused" }, /contentPolicy|sensitive/],
])("%s answers %j with an error that the agent can read", async ([name, input, cause]) => {
  expect(await mcp.call(name, input)).toMatchObject({ isError: true, text: expect.stringMatching(cause) });
});

describe("an agent reads only under the roots", () => {
  const refused = { isError: true, text: expect.stringContaining("that this server may read") };
  const read = (server, path) => server.call("understand_media", { paths: [path] });

  function otherFolder() {
    const folder = scratchFolder();
    copyFileSync(join(user.cwd, "photo.jpg"), join(folder, "other.jpg"));
    return { folder, photo: join(folder, "other.jpg") };
  }

  test("which by default is the working folder, less what is hidden or linked from elsewhere", async () => {
    const { photo } = otherFolder();
    writeFileSync(join(user.cwd, ".env"), "SECRET=planted");
    symlinkSync(photo, join(user.cwd, "link.jpg"));

    for (const path of [".env", "link.jpg", photo, pathToFileURL(photo).href]) {
      expect(await read(mcp, path)).toMatchObject(refused);
      expect(await mcp.call("music_generate", { prompt: "jazz", image: path })).toMatchObject(refused);
      expect(await mcp.call("music_generate", { prompt: "jazz", images: ["photo.jpg", path] })).toMatchObject(refused);
    }
  });

  test("which are the client's as they are now, and tracks go to the first", async () => {
    const { folder, photo } = otherFolder();
    const listRoots = vi.fn(() => [pathToFileURL(folder).href]);
    await using server = await connectMcp(args, user, listRoots);

    expect(await read(server, "other.jpg")).toMatchObject({ isError: false });
    expect(await read(server, join(user.cwd, "photo.jpg"))).toMatchObject(refused);
    await server.call("music_generate", { prompt: "jazz", filename: "../.up" });
    expect(readdirSync(folder)).toEqual(["other.jpg", "up.mp3"]);

    listRoots.mockReturnValue([]);
    expect(await read(server, photo)).toMatchObject(refused);
    listRoots.mockImplementation(() => expect.unreachable());
    expect(await read(server, "photo.jpg")).toMatchObject({ isError: true });
  });

  test("which --root sets, whatever the client says", async () => {
    const { folder, photo } = otherFolder();
    await using server = await connectMcp([...args, "--root", folder], user, () => [pathToFileURL(user.cwd).href]);

    expect(await read(server, photo)).toMatchObject({ isError: false });
    expect(await read(server, join(user.cwd, "photo.jpg"))).toMatchObject(refused);
  });
});

import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { afterAll, expect, it, vi } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { fixture } from "../../../../test/support/fixtures.ts";
import { musicKeys, startMusicVendors } from "../../../../test/support/music-vendors.ts";
import { scratchFolder } from "../../../../test/support/scratch-folder.ts";
import { generateMusicHere } from "./music.ts";

const vendors = await startMusicVendors();
afterAll(vendors.stop);

const { config } = parseConfig(JSON.stringify(vendors.config({ musicGenerationModel: "google" })));
const generate = async (args, options = {}) =>
  (await generateMusicHere({ arguments: args, config, env: musicKeys, directory: scratchFolder(), ...options }))
    .details;

it("writes the track under its real format, and never over another file", async () => {
  const directory = join(scratchFolder(), "new folder");
  await generate({ prompt: "first", filename: "song.wav" }, { directory });
  const { tracks } = await generate({ prompt: "second", filename: "song.wav" }, { directory });
  expect(await readdir(directory)).toEqual(["song-2.mp3", "song.mp3"]);
  expect(await readFile(new URL(tracks[0].uri))).toEqual(vendors.mp3);
});

it("takes reference images by path, file: URI and URL", async () => {
  const [png, jpeg] = [await fixture("photo.png"), await fixture("photo.jpg")];
  vendors.next({ body: await readFile(await fixture("photo.webp")) });
  await generate({ prompt: "three images", image: png, images: [pathToFileURL(jpeg).href, `${vendors.url}/a`] });
  const [, ...images] = vendors.paidFor("three images")[0].request.json().contents[0].parts;
  expect(images.map(({ inlineData }) => inlineData.mimeType)).toEqual(["image/png", "image/jpeg", "image/webp"]);
});

it("pays nothing when an image or the folder cannot be used", async () => {
  const notes = join(scratchFolder(), "notes.png");
  await writeFile(notes, "words");
  await expect(generate({ prompt: "unpaid", image: notes })).rejects.toMatchObject({ reason: "unreadable" });
  await expect(generate({ prompt: "unpaid", image: `${notes}.gone` })).rejects.toMatchObject({ reason: "notFound" });
  await expect(generate({ prompt: "unpaid" }, { directory: notes })).rejects.toThrow(/cannot be saved in/);
  expect(vendors.payees("unpaid")).toEqual([]);
});

it.each([
  ["comfy", "comfy:running", ["interrupted"]],
  ["google", "google:hang", []],
])("cancels a task with %s when it is interrupted", async (model, prompt, jobs) => {
  vendors.jobs.clear();
  const interrupt = new AbortController();
  const running = generate({ prompt, model }, { signal: interrupt.signal });
  await vi.waitUntil(() => vendors.payees(prompt).length > 0, 20_000);
  interrupt.abort();
  expect((await running).state).toBe("cancelled");
  expect([...vendors.jobs.values()]).toEqual(jobs);
  expect(vendors.payees(prompt)).toEqual([model]);
});

it("stops a ComfyUI job that is queued only after the cancel", async () => {
  const prompt = "late comfy:running";
  const release = vendors.hold(prompt);
  const interrupt = new AbortController();
  const running = generate({ prompt, model: "comfy" }, { signal: interrupt.signal });
  await vi.waitUntil(() => vendors.payees(prompt).length > 0, 20_000);
  interrupt.abort();
  // Long enough for the sender to have noticed the cancel.
  await sleep(800);
  release();
  expect((await running).state).toBe("cancelled");
  await vi.waitUntil(() => vendors.jobs.has(vendors.jobOf(prompt)));
  expect(vendors.jobs.get(vendors.jobOf(prompt))).toBe("interrupted");
});

it("stops a ComfyUI job that is queued only after its timeout", async () => {
  const prompt = "slow comfy:running";
  setTimeout(vendors.hold(prompt), 800);
  const { attempts } = await generate({ prompt, model: "comfy", timeoutMs: 100 });
  expect(attempts[0]).toMatchObject({ model: "comfy/workflow", reason: "timeout" });
  await vi.waitUntil(() => vendors.jobs.has(vendors.jobOf(prompt)), 20_000);
  expect(vendors.jobs.get(vendors.jobOf(prompt))).toBe("interrupted");
});

it("sends ComfyUI no job after a cancel during its image's upload", async () => {
  const prompt = "never sent";
  vendors.next({ json: { name: "a.png" }, delayMs: 1500 });
  const interrupt = new AbortController();
  const running = generate({ prompt, model: "comfy", image: await fixture("photo.png") }, { signal: interrupt.signal });
  await vi.waitUntil(() => vendors.requests.at(-1)?.path === "/upload/image", 20_000);
  interrupt.abort();
  expect((await running).state).toBe("cancelled");
  expect(vendors.payees(prompt)).toEqual([]);
});

it.each([
  ["google", /be played/, "track-1.flac"],
  ["comfy", /^Track 2 of 3/, "track-1.mp3"],
])("keeps nothing of %s when a track cannot be played, and falls back", async (model, cause, kept) => {
  const directory = scratchFolder();
  const { attempts } = await generate({ prompt: `${model}:broken`, model }, { directory });
  expect(attempts).toMatchObject([{ reason: "unreadable", message: expect.stringMatching(cause) }, { outcome: "ok" }]);
  expect(await readdir(directory)).toEqual([kept]);
});

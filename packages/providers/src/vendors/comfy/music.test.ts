import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { parseConfig } from "../../../../../test/support/config.ts";
import { fixture, localFile } from "../../../../../test/support/fixtures.ts";
import { musicAdapter, orderId } from "../../../../../test/support/music-adapter.ts";
import { cloudOutput } from "../../../../../test/support/music-queues.ts";
import {
  aceStepMusic,
  comfyMusic,
  type MusicVendors,
  startMusicVendors,
} from "../../../../../test/support/music-vendors.ts";

let vendors: MusicVendors;
beforeEach(async () => {
  vendors = await startMusicVendors();
});
afterEach(() => vendors.stop());

const keys = { COMFY_CLOUD_API_KEY: "planted-comfy-key" };
const local = (music = {}) => musicAdapter("comfy/workflow", vendors.config({}, music), keys);
const routes = () => vendors.requests.map(({ method, path }) => `${method} ${path}`);
const failure = (reason, cause) => ({ reason, message: expect.stringMatching(cause) });
const file = (filename, type = "output") => ({ filename, subfolder: "", type });
const finished = (outputs) => ({ json: { [orderId]: { status: { status_str: "success" }, outputs } } });

describe("a server of one's own", () => {
  it("gets the prompt, a fresh seed and the uploaded image in their nodes, our job id and no key", async () => {
    const comfy = local();
    expect(await comfy.submit({ images: [await localFile(await fixture("photo.png"))] })).toEqual({ job: orderId });
    await comfy.submit({ prompt: "rock" });
    const [upload, first, second] = vendors.requests;
    expect(Object.fromEntries(await upload.form())).toMatchObject({
      type: "input",
      image: { name: `mediabus-${orderId}.png` },
    });
    expect(first.json().prompt).toMatchObject({
      1: { inputs: { text: "jazz" } },
      3: { inputs: { image: "renamed.png" } },
    });
    expect(second.json().prompt).toMatchObject({ 1: { inputs: { text: "rock" } }, 3: comfyMusic.workflow[3] });
    expect(first.json().prompt[2].inputs.seed).not.toBe(second.json().prompt[2].inputs.seed);
    expect(JSON.stringify([first.headers, first.json()])).not.toContain(keys.COMFY_CLOUD_API_KEY);
  });

  it("has its seed and lyrics found in the graph, where the config names no node", async () => {
    const unnamed = { ...aceStepMusic, seedNodeId: undefined, lyricsNodeId: undefined };
    const comfy = musicAdapter("comfy/workflow", vendors.config({}, unnamed));
    for (const lyrics of ["La", undefined]) await comfy.submit({ lyrics });
    const graphs = vendors.requests.map(({ json }) => json().prompt);
    expect(graphs.map((graph) => graph[1].inputs.lyrics)).toEqual(["La", ""]);
    expect(graphs[0][2].inputs.seed).not.toBe(graphs[1][2].inputs.seed);
  });

  it.each([
    [{ lyrics: "[Verse]\nLa", durationSeconds: 45 }, "[Verse]\nLa", 45],
    [{ instrumental: true }, "", 120],
    [{}, "", 120],
  ])("gets %j in the nodes that are named for it", async (order, lyrics, seconds) => {
    await musicAdapter("comfy/workflow", vendors.config({}, aceStepMusic)).submit(order);
    const { prompt } = vendors.requests[0].json();
    expect([prompt[1].inputs, prompt[4].inputs]).toEqual([{ tags: "jazz", lyrics, duration: seconds }, { seconds }]);
  });

  it("is waited for while the job is in its queue, and then gives the track", async () => {
    for (const state of ["pending", "running"]) {
      vendors.jobs.set(orderId, state);
      expect(await local().poll()).toBeUndefined();
    }
    vendors.jobs.set(orderId, "success");
    expect((await local().poll()).tracks).toMatchObject([{ bytes: vendors.flac, extension: "flac" }]);
    expect(vendors.requests.at(-1).query).toEqual({
      filename: "ComfyUI_00001_.flac",
      subfolder: "audio",
      type: "output",
    });
  });

  it("does not lose a job that ends between two reads", async () => {
    vendors.jobs.set(orderId, "success");
    vendors.next({ json: {} });
    expect((await local().poll()).tracks).toHaveLength(1);
  });

  it.each([
    ["error", /failed at node 2 \(KSampler\): Out of memory$/],
    ["interrupted", /stopped in ComfyUI/],
    ["forgotten", /does not know the job/],
  ])("ends the wait for a job that is %s", async (state, cause) => {
    vendors.jobs.set(orderId, state);
    await expect(local().poll()).rejects.toMatchObject(failure("crashed", cause));
  });

  it("gives every saved track when no output node is named, but no preview or picture", async () => {
    vendors.next(
      finished({
        7: { images: [file("a.png")] },
        8: { audio: [file("p", "temp")] },
        9: { audio: [file("a"), file("b")] },
      }),
    );
    await local({ outputNodeId: undefined }).poll();
    expect(vendors.requests.slice(1).map(({ query }) => query.filename)).toEqual(["a", "b"]);
  });

  it("says so when the output node made no audio", async () => {
    vendors.next(finished({ 8: { audio: [file("a")] } }));
    await expect(local().poll()).rejects.toMatchObject(failure("empty", /outputNodeId/));
  });

  it("is asked again after a 429, which is no matter of a subscription", async () => {
    vendors.next({ status: 429, headers: { "retry-after": "0" } });
    expect(await local().submit()).toEqual({ job: orderId });
  });

  it("may be set under models.providers, where the plugin's own settings win", async () => {
    const submit = (baseUrl, own) => {
      const models = { providers: { comfy: { baseUrl, headers: { "X-Team": "a", "X-Proxy": "b" } } } };
      const plugins = { entries: { comfy: { config: { ...own, music: comfyMusic } } } };
      const file = { models, plugins };
      expect(parseConfig(JSON.stringify(file)).config.music.plugins.comfy.baseUrl).toBe(vendors.url);
      return musicAdapter("comfy/workflow", file).submit();
    };
    await submit(vendors.url, {});
    await submit(`${vendors.url}/other`, { baseUrl: vendors.url, headers: { "x-team": "own" } });
    expect(vendors.requests.map(({ headers }) => headers)).toMatchObject([
      { "x-team": "a", "x-proxy": "b" },
      { "x-team": "own", "x-proxy": "b" },
    ]);
  });

  it("names the node at fault in a workflow that it refuses", async () => {
    const errors = [{ type: "value_not_in_list", message: "Value not in list", details: "ckpt_name: 'x' not in []" }];
    vendors.next({
      status: 400,
      json: { error: { message: "Failed" }, node_errors: { 4: { class_type: "Loader", errors } } },
    });
    await expect(local().submit()).rejects.toMatchObject(
      failure("badRequest", /node 4 \(Loader\): Value not in list: ckpt/),
    );
  });

  it.each([
    ["running", "pending", { [orderId]: "interrupted", other: "pending" }],
    ["pending", "running", { other: "running" }],
    ["success", "running", { [orderId]: "success", other: "running" }],
  ])("stops our %s job and leaves another's %s one", async (ours, theirs, after) => {
    vendors.jobs.set(orderId, ours).set("other", theirs);
    await local().stop();
    expect(Object.fromEntries(vendors.jobs)).toEqual(after);
    expect(routes().includes("POST /interrupt")).toBe(ours === "running");
  });
});

describe("Comfy Cloud", () => {
  const cloud = (music = {}) => {
    const config = { mode: "cloud", baseUrl: vendors.url, music: { ...comfyMusic, ...music } };
    return musicAdapter("comfy/workflow", { plugins: { entries: { comfy: { config } } } }, keys);
  };

  it("is sent the workflow, with an uploaded image as an asset, and a key that no download takes along", async () => {
    const { job } = await cloud().submit({ images: [await localFile(await fixture("photo.png"))] });
    expect((await cloud().poll(job)).tracks).toHaveLength(1);
    expect(routes()).toEqual([
      "POST /api/v2/assets",
      "POST /api/v2/jobs",
      `GET /api/v2/jobs/${job}`,
      "GET /api/v2/assets/asset-2/content",
      "GET /files/track",
    ]);
    const [upload, submission] = vendors.requests;
    const name = `mediabus-${orderId}.png`;
    expect(Object.fromEntries(await upload.form())).toMatchObject({
      content_type: "image/png",
      file_path: name,
      file: { name },
    });
    expect(submission.headers["idempotency-key"]).toBe(orderId);
    expect(submission.json()).toMatchObject({
      workflow: {
        1: { inputs: { text: "jazz" } },
        3: { inputs: { image: { __type: "core/ASSET", info: { id: "asset-1" } } } },
      },
      extra_data: { api_key_comfy_org: keys.COMFY_CLOUD_API_KEY },
    });
    const bearer = `Bearer ${keys.COMFY_CLOUD_API_KEY}`;
    expect(vendors.requests.map(({ headers }) => headers.authorization)).toEqual([
      bearer,
      bearer,
      bearer,
      bearer,
      undefined,
    ]);
  });

  it("finds an order's job among others, though it has an id of its own", async () => {
    const id = crypto.randomUUID();
    const { job } = await cloud().submit({ id });
    await cloud().submit();
    expect([await cloud().find(id), await cloud().find(crypto.randomUUID())]).toEqual([job, undefined]);
  });

  it("gives every saved track when no output node is named, but no preview or picture", async () => {
    const outputs = [
      cloudOutput("picture", "7", "image"),
      cloudOutput("preview", "8"),
      cloudOutput("a"),
      cloudOutput("b"),
    ];
    vendors.next({ json: { status: "succeeded", outputs } });
    const workflow = { ...comfyMusic.workflow, 8: { class_type: "PreviewAudio", inputs: {} } };
    await cloud({ outputNodeId: undefined, workflow }).poll();
    expect(routes().flatMap((route) => /assets\/(\w+)/.exec(route)?.[1] ?? [])).toEqual(["a", "b"]);
  });

  it.each([
    [
      {
        json: {
          status: "failed",
          error: { message: `Bad ${keys.COMFY_CLOUD_API_KEY}`, node_id: "2", class_type: "K" },
        },
      },
      /node 2 \(K\): Bad \[redacted\]/,
    ],
    [{ json: { status: "canceled", error: null } }, /stopped/],
    [{ json: { status: "expired" } }, /stopped/],
    [{ status: 404 }, /does not know/],
  ])("ends the wait for a job that went wrong (%#)", async (reply, cause) => {
    vendors.next(reply);
    await expect(cloud().poll()).rejects.toMatchObject(failure("crashed", cause));
  });

  it("is not asked again when the subscription has lapsed", async () => {
    vendors.next({ status: 429 });
    await expect(cloud().submit()).rejects.toMatchObject(failure("quota", /subscription/));
    expect(routes()).toHaveLength(1);
  });

  it("is never interrupted, which would stop the whole account's jobs", async () => {
    vendors.next({});
    await cloud().stop();
    expect(routes()).toEqual([`POST /api/v2/jobs/${orderId}/cancel`]);
  });
});

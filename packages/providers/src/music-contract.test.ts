import { inspect } from "node:util";
import { musicVendorsIn } from "@mediabus/core/catalog";
import { orFailure } from "@mediabus/core/failure";
import { catalog } from "@mediabus/runtime/catalog";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { musicAdapter } from "../../../test/support/music-adapter.ts";
import { comfyMusic, type MusicVendors, startMusicVendors } from "../../../test/support/music-vendors.ts";
import { vendorError } from "../../../test/support/vendor-replies.ts";

let vendors: MusicVendors;
beforeEach(async () => {
  vendors = await startMusicVendors();
});
afterEach(() => vendors.stop());

/** Every music vendor in the catalog, so that a new one is held to the same contract unasked. */
const lanes = musicVendorsIn(catalog).flatMap(({ id, keyNames, music }) =>
  (music.plugin ? ["local", "cloud"] : [""]).map((mode) => ({ id, mode, keyName: keyNames[0], music })),
);

describe.for(lanes)("$id $mode", ({ id, mode, keyName, music }) => {
  function adapter(keys: object = { [keyName]: "planted-key\n", PASS: "planted-pass\n" }) {
    const file = {
      models: { providers: { [id]: { baseUrl: vendors.url, headers: { Cookie: `a=1; pass=\${PASS}` } } } },
      plugins: { entries: { comfy: { config: { mode: mode || undefined, music: comfyMusic } } } },
      tools: { media: { urls: { allowHosts: ["127.0.0.1"] } } },
    };
    return musicAdapter(`${id}/${music.models[0]}`, file, keys);
  }

  async function make(prompt = "jazz") {
    const reply = await adapter().submit({ prompt });
    expect("job" in reply).toBe(music.isPolled);
    return music.isPolled ? adapter().poll(reply.job) : reply;
  }

  test("gives a measured track after being turned away once, with its secrets in headers only", async () => {
    vendors.next({ status: 429, headers: { "retry-after": "0" } });
    expect((await make('say "😀"')).tracks).toMatchObject([{ durationSeconds: expect.closeTo(3, 0) }]);
    expect(vendors.paidFor('say \\"😀\\"')).toHaveLength(1);
    const [{ headers }] = vendors.requests;
    expect(headers.cookie).toBe("a=1; pass=planted-pass");
    expect(Object.values(headers).some((value) => /^(\w+ )?planted-key$/.test(value))).toBe(mode !== "local");
    for (const { path, query, headers, body } of vendors.requests) {
      // Comfy Cloud's partner nodes read the key from the body.
      expect(path + JSON.stringify(query) + (mode === "cloud" ? "" : body)).not.toContain("planted");
      if (path.startsWith("/files/")) expect(JSON.stringify(headers)).not.toContain("planted");
    }
  });

  test.for([{ status: 500 }, { status: 504 }, { fault: "reset" }, { fault: "cutOff", body: "{}".repeat(99) }])(
    "never sends a request again that may have been paid for: %j",
    async (reply) => {
      vendors.next(reply);
      await expect(make()).rejects.toMatchObject({ reason: "unavailable" });
      expect(vendors.requests).toHaveLength(1);
    },
  );

  test("repeats no secret and no half of a character that the vendor quotes", async () => {
    vendors.next(vendorError(401, `\ud83d planted-pass ${mode === "local" ? "" : "planted-key"}`));
    const failure = await orFailure(make());
    expect(failure).toMatchObject({ reason: "auth", message: expect.stringContaining("\ufffd [redacted]") });
    expect(inspect(failure)).not.toContain("planted");
  });

  test("sends nothing while a header's secret is not set", async () => {
    const failure = { reason: "noKey", message: expect.stringContaining("Set PASS") };
    await expect(adapter({ [keyName]: "key" }).submit()).rejects.toMatchObject(failure);
    expect(vendors.requests).toEqual([]);
  });

  test("fails on a track that cannot be played", async () => {
    await expect(make(`${id.replace("-portal", "")}:broken`)).rejects.toMatchObject({ reason: "unreadable" });
  });

  if (!music.isPolled) return;

  test("waits for a job, and stops that job alone", async () => {
    const { job } = await adapter().submit({ prompt: `${id}:running` });
    vendors.jobs.set("other", "running");
    expect(await adapter().poll(job)).toBeUndefined();
    await adapter().stop(job);
    await adapter().stop(job);
    expect(Object.fromEntries(vendors.jobs)).toEqual({ [job]: "interrupted", other: "running" });
  });

  test("ends the wait for a job that never arrived", async () => {
    await expect(adapter().poll()).rejects.toMatchObject({ reason: "crashed" });
  });
});

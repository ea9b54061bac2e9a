import { inspect } from "node:util";
import { vendorOf } from "@mediabus/core/catalog";
import { Failure } from "@mediabus/core/failure";
import { keyVariablesOf } from "@mediabus/core/keys";
import type { Kind } from "@mediabus/core/kind";
import { Reading } from "@mediabus/core/reading";
import { catalog } from "@mediabus/runtime/catalog";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { localFile } from "../../../test/support/fixtures.ts";
import { lossOf } from "../../../test/support/losses.ts";
import { askStandIn, callAdapter, sampleOf } from "../../../test/support/vendor-call.ts";
import { entryFor, messageFacts, readerWith, readThrough } from "../../../test/support/vendor-reader.ts";
import { answerAsVendor, vendorError, vendorText } from "../../../test/support/vendor-replies.ts";
import { type Responder, startVendorServer } from "../../../test/support/vendor-server.ts";
import { replyOf } from "./http/reply.ts";
import { vendors } from "./vendors.ts";

/** Every kind of every vendor in the catalog, so that a new vendor is held to the same contract unasked. */
const adapters = [
  ...vendors.flatMap(({ id, models }) => Object.keys(models).map((kind) => [id, kind])),
  ...["groq", "mistral", "self-hosted"].map((id) => [id, "image"]),
  ["self-hosted", "audio"],
  ["openai", "image", "some-model-pro"],
  ["minimax", "image", "MiniMax-M3"],
] as [string, Kind, string?][];

describe.for(adapters)("%s reading %s", ([provider, kind, modelId = "some-model"]) => {
  const text = kind === "audio" ? vendorText.transcript : vendorText.description;
  const model = { provider, model: modelId };
  const keys = { [`${keyVariablesOf(provider, catalog)[0]}`]: "planted-key\n" };

  async function read(respond: Responder, settings: object = {}) {
    await using vendor = await startVendorServer(respond);
    const headers = { "X-Gateway": "planted-header" };
    const entry = entryFor(kind, { ...model, baseUrl: `${vendor.url}/gateway`, headers, ...settings }, keys);
    return { outcome: await readThrough(entry, await sampleOf(kind), { keys }), requests: vendor.requests };
  }

  async function goodAnswer() {
    return JSON.stringify(answerAsVendor((await askStandIn(kind, model)).request).json);
  }

  test("gives the text after one outage, with the key in a header only", async () => {
    const outage = [{ status: 503, headers: { "retry-after": "0" } }];
    const { outcome, requests } = await read(() => outage.pop());

    expect(outcome).toMatchObject({ text });
    expect(requests).toHaveLength(2);
    const [{ path, query, headers, body }] = requests;
    expect(path).toMatch(/^\/gateway\//);
    expect(headers["x-gateway"]).toBe("planted-header");
    expect(Object.values(headers)).toContainEqual(expect.stringMatching(/^(\w+ )?planted-key$/));
    expect(path + JSON.stringify(query) + body).not.toContain("planted");
  });

  test("tells of a wait that the vendor asks for", async () => {
    await using vendor = await startVendorServer(() => ({ status: 429, headers: { "retry-after": "40" } }));
    const entry = entryFor(kind, { ...model, baseUrl: vendor.url }, keys);
    await using media = await readerWith({ keys }).open(await localFile(await sampleOf(kind)), kind);
    const pauses = [];
    const reading = media.read(entry, messageFacts, async (ms) => void pauses.push(ms));
    await expect(reading).rejects.toMatchObject({ reason: "rateLimit" });
    expect(pauses).toEqual([40_000]);
  });

  test("repeats no secret that the vendor quotes", async () => {
    const { outcome } = await read(({ headers }) =>
      vendorError(401, JSON.stringify(Object.entries(headers).reverse())),
    );
    expect(outcome).toMatchObject({ reason: "auth", message: expect.stringContaining("[redacted]") });
    expect(inspect(outcome)).not.toContain("planted");
  });

  test("passes on no lone surrogate, in an answer or in an error", async () => {
    const lone = (await goodAnswer()).replaceAll(text, `${text}\\ud83d`);
    const answer = await read(() => ({ body: lone }));
    const error = await read(() => vendorError(400, "No \ud83d."));
    expect([answer.outcome.text, error.outcome.message]).toEqual([`${text}\uFFFD`, "HTTP 400: No \uFFFD."]);
    expect(answer.outcome.losses).toContainEqual(lossOf("unreadText", "could not be made out"));
  });

  test.skipIf(vendorOf(provider, catalog)?.isKeyOptional)(
    "sends no credential to a server that needs none",
    async () => {
      await using vendor = await startVendorServer();
      await callAdapter(kind, { ...model, baseUrl: vendor.url }, { key: undefined });
      expect(Object.keys(vendor.requests[0].headers).join()).not.toMatch(/authorization|key/);
    },
  );

  test("takes a blank answer for no success", async () => {
    const { outcome } = await askStandIn(kind, model, { body: (await goodAnswer()).replaceAll(text, " ") });
    expect(outcome).toMatchObject({ reason: "empty" });
  });

  test("reports the same usage for an answer that is of no use", async () => {
    const good = await goodAnswer();
    const { usage } = (await read(() => ({ body: good }))).outcome;
    const spoilt = [
      ...["", "<think>Hm.</think>", "I can't transcribe or describe that."].map((words) =>
        good.replaceAll(text, words),
      ),
      good.replace(/"(stop|STOP|end_turn|completed)"/, '"length"'),
      good.replace(/"(choices|content|output)":/, '"other":'),
    ];
    for (const body of usage ? spoilt : []) expect((await read(() => ({ body }))).outcome.usage, body).toEqual(usage);
  });

  test("takes half an answer for no success", async () => {
    const { outcome } = await askStandIn(kind, model, { body: (await goodAnswer()).slice(0, -9) });
    expect(outcome).toMatchObject({ reason: "unavailable", message: expect.stringContaining("not whole JSON") });
  });

  test("gives up at the deadline", async () => {
    await using vendor = await startVendorServer(() => ({ fault: "hang" }));
    const outcome = await callAdapter(kind, { ...model, baseUrl: vendor.url }, { signal: AbortSignal.timeout(50) });
    expect(outcome).toMatchObject({ reason: "timeout" });
  });

  test("makes a reading or a Failure of any answer, whichever part of it is mangled", async () => {
    const good = await goodAnswer();
    const mangle = (target: number, junk: unknown) => {
      let position = 0;
      return JSON.stringify(JSON.parse(good, (_, value) => (position++ === target ? junk : value)));
    };
    const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(undefined, null, [], {}, "\ud800", [null]));
    const property = fc.asyncProperty(fc.nat(24), junk, async (target, value) => {
      const http = { send: async () => replyOf(200, {}, Buffer.from(mangle(target, value) ?? "")) };
      const outcome = await callAdapter(kind, { ...model, baseUrl: "http://127.0.0.1" }, { http });
      if (!(outcome instanceof Failure)) expect(Reading.parse(outcome).text).toMatch(/\S/);
    });
    await fc.assert(property, { seed: 3, numRuns: 80 });
  });
});

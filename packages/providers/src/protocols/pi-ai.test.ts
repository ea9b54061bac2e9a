import { readFileSync } from "node:fs";
import { inspect } from "node:util";
import { findEnvKeys } from "@earendil-works/pi-ai/compat";
import { getBuiltinModels, getBuiltinProviders } from "@earendil-works/pi-ai/providers/all";
import { vendorOf } from "@mediabus/core/catalog";
import { catalog } from "@mediabus/runtime/catalog";
import { describe, expect, test } from "vitest";
import { callAdapter, directHttp, sampleOf } from "../../../../test/support/vendor-call.ts";
import { entryFor } from "../../../../test/support/vendor-reader.ts";
import { vendorError } from "../../../../test/support/vendor-replies.ts";
import { startVendorServer, type VendorReply } from "../../../../test/support/vendor-server.ts";
import type { HttpRequest } from "../http/request.ts";

const stream = (...events: { type?: string; [field: string]: unknown }[]): VendorReply => ({
  headers: { "content-type": "text/event-stream" },
  body: events
    .map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
    .join(""),
});

const chat = (finish: string | null) =>
  stream({
    choices: [{ index: 0, delta: { content: "A cat." }, finish_reason: finish }],
    usage: { prompt_tokens: 9, completion_tokens: 3 },
  });

const item = { type: "message", id: "m", role: "assistant", content: [{ type: "output_text", text: "A cat." }] };

/** A provider and a good answer for each of the protocols that nearly all of the registry speaks. */
const protocols = [
  ["openrouter", "openai-completions", chat("stop")],
  [
    "xai",
    "openai-responses",
    stream(
      { type: "response.output_item.added", output_index: 0, item: { ...item, content: [] } },
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { status: "completed", usage: { input_tokens: 9, output_tokens: 3 } } },
    ),
  ],
  [
    "vercel-ai-gateway",
    "anthropic-messages",
    stream(
      { type: "message_start", message: { id: "m", usage: { input_tokens: 9, output_tokens: 0 } } },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
      { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "A cat." } },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 3 } },
      { type: "message_stop" },
    ),
  ],
  [
    "opencode",
    "google-generative-ai",
    stream({
      candidates: [{ content: { parts: [{ text: "A cat." }] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 9, candidatesTokenCount: 3 },
    }),
  ],
] as const;

const modelOf = (provider, api: string, seesImages = true) =>
  getBuiltinModels(provider).find((model) => model.api === api && model.input.includes("image") === seesImages)?.id;

/** The registry holds the real addresses, so each request is turned to the stand-in before it is sent. */
async function describeWith(provider: string, model: string | undefined, ...replies: VendorReply[]) {
  await using vendor = await startVendorServer();
  vendor.next(...replies);
  const send = (request: HttpRequest) =>
    directHttp.send({ ...request, url: vendor.url + new URL(request.url).pathname });
  const outcome = await callAdapter("image", { provider, model }, { http: { send }, key: "planted-key" });
  return { outcome, requests: vendor.requests };
}

describe.for(protocols)("a %s model that speaks %s", ([provider, api, answer]) => {
  test("gets the picture and the key under our retry policy", async () => {
    const { outcome, requests } = await describeWith(provider, modelOf(provider, api), { status: 503 }, answer);
    expect(outcome).toEqual({ text: "A cat.", usage: { inputTokens: 9, outputTokens: 3 } });
    expect(requests).toHaveLength(2);
    expect(requests[1].body.toString()).toContain(readFileSync(await sampleOf("image"), "base64"));
    expect(JSON.stringify(requests[1].headers)).toContain("planted-key");
  });

  test("fails with our reason codes, and without the key", async () => {
    const { outcome, requests } = await describeWith(provider, modelOf(provider, api), vendorError(401, "planted-key"));
    expect(outcome).toMatchObject({ reason: "auth", message: "HTTP 401: [redacted]" });
    expect(inspect(outcome)).not.toContain("planted");
    expect(requests).toHaveLength(1);
  });
});

test.for([
  ["length", "empty"],
  ["content_filter", "contentPolicy"],
  [null, "unavailable"],
])("a stream that ends with %s is %s", async ([finish, reason]) => {
  const { outcome } = await describeWith("openrouter", modelOf("openrouter", "openai-completions"), chat(finish));
  expect(outcome).toMatchObject({ reason });
});

test.for([
  ["no-such-model", "noModel"],
  [modelOf("openrouter", "openai-completions", false), "unsupported"],
])("%s is %s without a call", async ([model, reason]) => {
  expect(await describeWith("openrouter", model)).toMatchObject({ outcome: { reason }, requests: [] });
});

test.for(Object.entries(catalog.otherKeyNames))(
  "%s takes its key from %s, as in the registry",
  ([provider, [name]]) => {
    const keys = { [name]: "a" };
    expect(findEnvKeys(provider, keys)).toContain(name);
    expect(entryFor("image", { provider, model: "a" }, keys)).toMatchObject({ keyName: name, unusable: undefined });
  },
);

test("no provider that is left to the registry needs the AWS SDK, which would go around our policy", () => {
  const onBedrock = getBuiltinProviders().filter((provider) => modelOf(provider, "bedrock-converse-stream"));
  expect(onBedrock.map((provider) => vendorOf(provider, catalog)?.id)).toEqual(["amazon-bedrock"]);
});

test.for(["groq", "mistral", "minimax"])("we agree with the registry on which of %s's models see", (provider) => {
  const { visionModels } = vendorOf(provider, catalog);
  expect(
    getBuiltinModels(provider).filter(({ id, input }) => visionModels.test(id) !== input.includes("image")),
  ).toEqual([]);
});

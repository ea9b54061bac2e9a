import { describe, expect, test } from "vitest";
import { askStandIn } from "../../../test/support/vendor-call.ts";
import { vendorReplies } from "../../../test/support/vendor-replies.ts";

const chat = (message: object, finish = "stop") => ({ choices: [{ message, finish_reason: finish }] });
const claude = (stop: string) => ({ content: [{ type: "text", text: "Half" }], stop_reason: stop });
const gemini = (finishReason: string) => ({ candidates: [{ content: { parts: [{ text: "Half" }] }, finishReason }] });
const converse = (stopReason: string) => ({ output: { message: { content: [{ text: "Half" }] } }, stopReason });
const minimax = (code: number) => ({ content: "Half", base_resp: { status_code: code, status_msg: "no" } });

describe("a 200 that is no success", () => {
  test.for([
    ["openai", chat({ content: null, refusal: "I cannot." }), "contentPolicy", "I cannot."],
    ["openai", chat({ content: "Half" }, "content_filter"), "contentPolicy", "content_filter"],
    ["openai", chat({ content: "Half" }, "length"), "empty", "cut off"],
    ["openai", chat({ content: "", reasoning_content: "Let me look." }), "empty", "reasoning but no answer"],
    ["openai", chat({ content: "<think>Let me look." }), "empty", "reasoning but no answer"],
    ["openai", { choices: [] }, "unavailable", "choices"],
    ["openai", { error: { message: "No credit", code: 402 } }, "quota", "HTTP 200: No credit"],
    ["openai", { error: "No such model" }, "badRequest", "HTTP 200: No such model"],
    ["openai", { error: { message: "No such model" } }, "badRequest", "HTTP 200: No such model"],
    ["anthropic", claude("refusal"), "contentPolicy", "refused"],
    ["anthropic", claude("max_tokens"), "empty", "cut off"],
    ["google", { promptFeedback: { blockReason: "PROHIBITED_CONTENT" } }, "contentPolicy", "PROHIBITED_CONTENT"],
    ["google", gemini("SAFETY"), "contentPolicy", "SAFETY"],
    ["google", gemini("A_NEW_REASON"), "contentPolicy", "A_NEW_REASON"],
    ["google", gemini("MAX_TOKENS"), "empty", "cut off"],
    ["google", gemini("OTHER"), "empty", "OTHER"],
    ["google", gemini("MALFORMED_RESPONSE"), "unavailable", "MALFORMED_RESPONSE"],
    ["google", gemini("LANGUAGE"), "unsupported", "LANGUAGE"],
    ["amazon-bedrock", converse("guardrail_intervened"), "contentPolicy", "guardrail_intervened"],
    ["amazon-bedrock", converse("max_tokens"), "empty", "cut off"],
    ["minimax", minimax(1008), "quota", "1008"],
    ["minimax", minimax(1026), "contentPolicy", "1026"],
    ["minimax", minimax(2049), "auth", "region"],
  ] as const)("from %s: %j is %s", async ([provider, json, reason, words]) => {
    const { outcome } = await askStandIn("image", { provider }, { json });
    expect(outcome).toMatchObject({ reason, message: expect.stringContaining(words) });
  });
});

test.for([
  [{ status: "incomplete", incomplete_details: { reason: "max_output_tokens" } }, "empty"],
  [{ status: "incomplete", incomplete_details: { reason: "content_filter" } }, "contentPolicy"],
  [{ status: "failed", error: { code: "server_error", message: "Sorry" } }, "unavailable"],
  [{ output: [{ type: "message", content: [{ type: "refusal", refusal: "No." }] }] }, "contentPolicy"],
])("a response with %j is %s", async ([fields, reason]) => {
  const json = { ...vendorReplies.openAiResponse("Half").json, ...fields };
  expect((await askStandIn("image", { provider: "openai", model: "gpt-5.5-pro" }, { json })).outcome).toMatchObject({
    reason,
  });
});

test("ElevenLabs's spent balance, which it sends as 401, is quota", async () => {
  const json = { detail: { status: "quota_exceeded", message: "You have 0 credits." } };
  const { outcome } = await askStandIn("audio", { provider: "elevenlabs" }, { status: 401, json });
  expect(outcome).toMatchObject({ reason: "quota", message: "HTTP 401: You have 0 credits." });
});

test.for([
  [[{ text: "Yes." }, { text: "No" }, { text: "." }], "Yes. No."],
  [[{ audioTranscription: { text: "see you" } }, { audioTranscription: { text: "at noon" } }], "see you at noon"],
  [[{ text: "你好。" }, { text: "再见" }], "你好。再见"],
])("Gemini's parts %j are %j", async ([parts, text]) => {
  const json = { candidates: [{ content: { parts } }] };
  expect((await askStandIn("audio", { provider: "google" }, { json })).outcome).toEqual({ text });
});

test.for(["0,", "["])("a reply of a million `%s` is refused before it is parsed", async (piece) => {
  const { outcome } = await askStandIn("audio", { provider: "groq" }, { body: `{"segments":[${piece.repeat(1e6)}` });
  expect(outcome).toMatchObject({ reason: "tooLarge" });
});

describe("thoughts stay out of the answer", () => {
  const parts = [
    { type: "thinking", thinking: "Hm." },
    { type: "text", text: "A cat." },
  ];
  const geminiParts = [{ text: "Hm.", thought: true }, { text: "A " }, { text: "cat.", thoughtSignature: "x" }];

  test.for([
    ["openai", chat({ content: "\n<think>Hm.\n</think>\nA cat." })],
    ["openai", chat({ content: parts })],
    ["anthropic", { content: parts }],
    [
      "amazon-bedrock",
      {
        output: {
          message: { content: [{ reasoningContent: { reasoningText: { text: "Hm." } } }, { text: "A cat." }] },
        },
      },
    ],
    ["google", { candidates: [{ content: { parts: geminiParts } }] }],
  ] as const)("from %s: %j", async ([provider, json]) => {
    expect((await askStandIn("image", { provider }, { json })).outcome).toEqual({ text: "A cat." });
  });
});

describe("language, segments and usage", () => {
  const segments = [{ start: 0, end: 1.5, text: "Hallo." }];

  test.for(["openai", "anthropic", "google"])("%s reports the tokens of a description", async (provider) => {
    const { outcome } = await askStandIn("image", { provider });
    expect(outcome).toEqual({ text: "A red square.", usage: { inputTokens: 120, outputTokens: 8 } });
  });

  test.for([
    [
      "openai",
      { text: "Hallo.", languages: [{ code: "de" }], usage: { type: "tokens", input_tokens: 14, output_tokens: 3 } },
      { language: "de", usage: { inputTokens: 14, outputTokens: 3 } },
    ],
    [
      "groq",
      { text: " Hallo.", language: "German", duration: 1.5, segments: [{ ...segments[0], text: " Hallo.", id: 0 }] },
      { language: "de", segments, usage: { audioSeconds: 1.5 } },
    ],
    [
      "mistral",
      { text: "Hallo.", language: null, segments, usage: { prompt_tokens: 4, prompt_audio_seconds: 2 } },
      { segments, usage: { inputTokens: 4, audioSeconds: 2 } },
    ],
    [
      "google",
      {
        candidates: [{ content: { parts: [{ audioTranscription: { text: "Hallo." } }] } }],
        usageMetadata: { promptTokenCount: 40, candidatesTokenCount: 3, thoughtsTokenCount: 10 },
      },
      { usage: { inputTokens: 40, outputTokens: 13 } },
    ],
    ["groq", { text: "Hallo.", language: 7, segments: "none", usage: null }, {}],
  ] as const)("from %s: %j", async ([provider, json, expected]) => {
    expect((await askStandIn("audio", { provider }, { json })).outcome).toEqual({ text: "Hallo.", ...expected });
  });

  test("from deepgram", async () => {
    expect((await askStandIn("audio", { provider: "deepgram" })).outcome).toEqual({
      text: "See you at noon.",
      language: "en",
      segments: [{ start: 0.2, end: 2.8, text: "See you at noon." }],
      usage: { audioSeconds: 3 },
    });
  });
});

import { beforeEach, expect, test } from "vitest";
import { needShared } from "../../../test/support/shared.ts";
import { askStandIn } from "../../../test/support/vendor-call.ts";
import { answerAsVendor } from "../../../test/support/vendor-replies.ts";
import { geminiFaults, openApi } from "../../../test/support/vendor-specs.ts";

beforeEach(({ skip }) => needShared({ skip }));

const hints = { language: "de-DE", prompt: "Köln" };
const details = { words: true, speakers: true };

/** The form as the object that a schema describes. */
async function formSentTo(model: object) {
  const form = await (await askStandIn("audio", model)).request.form();
  const isList = (name: string) => name.endsWith("[]") || ["timestamp_granularities", "context_bias"].includes(name);
  return Object.fromEntries(
    [...form].map(([name, value]) => [
      name.replace("[]", ""),
      isList(name) ? form.getAll(name) : value === "true" || `${value}`,
    ]),
  );
}

test("OpenAI's description allows our chat request and the stand-in's answer", async () => {
  const { faults } = openApi("openai.openapi.json");
  const { request } = await askStandIn("image", { provider: "openai" });

  expect(faults("CreateChatCompletionRequest", request.json())).toEqual([]);
  expect(faults("CreateChatCompletionResponse", answerAsVendor(request).json as object)).toEqual([]);
  const wrong = { ...request.json(), messages: [{ role: "user", content: [{ type: "image_url" }] }], maxTokens: 1 };
  expect(faults("CreateChatCompletionRequest", wrong)).toHaveLength(2);
});

test("OpenAI's description allows our request for a response", async () => {
  const { request } = await askStandIn("image", { provider: "openai", model: "gpt-5.5-pro" });
  expect(openApi("openai.openapi.json").faults("CreateResponse", request.json())).toEqual([]);
});

test("OpenAI's description allows our form for each family of models", async () => {
  const { faults } = openApi("openai.openapi.json");
  for (const model of ["gpt-transcribe", "gpt-4o-mini-transcribe", "gpt-4o-transcribe-diarize", "whisper-1"]) {
    expect(
      faults("CreateTranscriptionRequest", await formSentTo({ provider: "openai", model, ...hints, ...details })),
    ).toEqual([]);
  }
});

test.for([hints, details, { words: true, model: "voxtral-mini-2602" }, {}])(
  "Mistral's description allows our form with %j",
  async (settings) => {
    const { faults } = openApi("mistral.openapi.json");
    const form = await formSentTo({ provider: "mistral", ...settings });
    expect(faults("AudioTranscriptionRequest", form)).toEqual([]);
    expect(faults("AudioTranscriptionRequest", { ...form, ...hints })).toHaveLength(2);
  },
);

test("Deepgram's description has our parameters, and allows the stand-in's answer", async () => {
  const { spec, faults } = openApi("deepgram.openapi.yaml");
  for (const settings of [hints, details, {}]) {
    const { request } = await askStandIn("audio", { provider: "deepgram", ...settings });
    const known = spec.paths[request.path].post.parameters.map(({ name }) => name);
    expect(known).toEqual(expect.arrayContaining(Object.keys(request.query)));
    expect(faults("ListenV1Response", answerAsVendor(request).json as object)).toEqual([]);
  }
});

test.for(["image", "audio", "video"])(
  "Gemini's messages fit our %s request and the stand-in's answer",
  async (kind) => {
    const { request } = await askStandIn(kind, { provider: "google" });
    // The descriptors are older than `store`.
    expect(geminiFaults("GenerateContentRequest", request.json())).toEqual(["store"]);
    expect(geminiFaults("GenerateContentResponse", answerAsVendor(request).json as object)).toEqual([]);
    expect(geminiFaults("GenerateContentRequest", { contents: [{ parts: [{ image: "" }] }] })).toEqual([
      "contents.parts.image",
    ]);
  },
);

import { expect, test } from "vitest";
import { musicAdapter } from "../../../test/support/music-adapter.ts";
import { startVendorServer } from "../../../test/support/vendor-server.ts";

const chunk = { choices: [{ finish_reason: "length" }], usage: { prompt_tokens: 9, completion_tokens: 4 } };
const usageMetadata = { promptTokenCount: 9, candidatesTokenCount: 4 };

test.for([
  ["google", { json: { candidates: [{ finishReason: "MAX_TOKENS" }], usageMetadata } }],
  ["openrouter", { body: `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n` }],
])("%s reports the tokens of a track that was cut off", async ([id, reply]) => {
  await using vendor = await startVendorServer(() => reply);
  const file = { models: { providers: { [id]: { baseUrl: vendor.url } } } };
  const adapter = musicAdapter(`${id}/lyria`, file, { GEMINI_API_KEY: "key", OPENROUTER_API_KEY: "key" });
  await expect(adapter.submit()).rejects.toMatchObject({ reason: "empty", usage: { inputTokens: 9, outputTokens: 4 } });
});

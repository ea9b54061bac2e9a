import type { VendorReply, VendorRequest } from "./vendor-server.ts";

/** What the stand-in says unless a test tells it otherwise. */
export const vendorText = { transcript: "See you at noon.", description: "A red square." };

/** A good answer in each wire format. */
export const vendorReplies = {
  openAiChat: (content: string) => ({
    json: {
      id: "chatcmpl-1",
      object: "chat.completion",
      created: 1,
      model: "stand-in",
      choices: [
        { index: 0, message: { role: "assistant", content, refusal: null }, finish_reason: "stop", logprobs: null },
      ],
      usage: { prompt_tokens: 120, completion_tokens: 8, total_tokens: 128 },
    },
  }),
  openAiTranscription: (text: string) => ({ json: { text, usage: { type: "duration", seconds: 3 } } }),
  anthropic: (text: string) => ({
    json: {
      id: "msg_1",
      type: "message",
      role: "assistant",
      model: "stand-in",
      content: [{ type: "text", text }],
      stop_reason: "end_turn",
      usage: { input_tokens: 120, output_tokens: 8 },
    },
  }),
  gemini: (text: string) => ({
    json: {
      candidates: [{ content: { role: "model", parts: [{ text }] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 120, candidatesTokenCount: 8, totalTokenCount: 128 },
    },
  }),
  deepgram: (transcript: string) => ({
    json: {
      metadata: {
        request_id: "a847f427-4ad5-4d67-9b95-db801e58251c",
        sha256: "0",
        created: "2026-01-01T00:00:00Z",
        duration: 3,
        channels: 1,
        models: [],
        model_info: {},
      },
      results: {
        channels: [{ detected_language: "en", alternatives: [{ transcript }] }],
        utterances: [{ start: 0.2, end: 2.8, transcript }],
      },
    },
  }),
  elevenlabs: (text: string) => ({
    json: {
      text,
      language_code: "eng",
      language_probability: 0.99,
      words: [{ text, type: "word", start: 0.2, end: 2.8, logprob: -0.1 }],
      audio_duration_secs: 3,
    },
  }),
  bedrock: (text: string) => ({
    json: {
      output: { message: { role: "assistant", content: [{ text }] } },
      stopReason: "end_turn",
      usage: { inputTokens: 120, outputTokens: 8, totalTokens: 128 },
    },
  }),
  openAiResponse: (text: string) => ({
    json: {
      status: "completed",
      output: [
        { type: "reasoning", content: [{ type: "reasoning_text", text: "Hm." }] },
        { type: "message", content: [{ type: "output_text", text }] },
      ],
      usage: { input_tokens: 120, output_tokens: 8 },
    },
  }),
  minimax: (content: string) => ({ json: { content, base_resp: { status_code: 0, status_msg: "success" } } }),
};

/** An error in the envelope that most vendors share. */
export const vendorError = (status: number, message: string, code?: string): VendorReply => ({
  status,
  json: { error: { message, code } },
});

export function answerAsVendor(request: VendorRequest): VendorReply {
  const { path, origin, method } = request;
  const { transcript, description } = vendorText;
  const file = { name: "files/abc", uri: `${origin}/v1beta/files/abc`, state: "ACTIVE" };

  if (path.endsWith("/chat/completions")) return vendorReplies.openAiChat(description);
  if (/\/audio\/(transcriptions|translations)$/.test(path)) return vendorReplies.openAiTranscription(transcript);
  if (path.endsWith("/messages")) return vendorReplies.anthropic(description);
  if (path.endsWith("/responses")) return vendorReplies.openAiResponse(description);
  if (path.endsWith("/converse")) return vendorReplies.bedrock(description);
  if (path.endsWith("/speech-to-text")) return vendorReplies.elevenlabs(transcript);
  if (path.endsWith("/listen")) return vendorReplies.deepgram(transcript);
  if (path.endsWith("/coding_plan/vlm")) return vendorReplies.minimax(description);
  if (path.endsWith(":generateContent")) {
    return vendorReplies.gemini(request.body.includes('"mimeType":"audio/') ? transcript : description);
  }
  if (path.endsWith("/upload/v1beta/files")) {
    if (request.query.upload_id) return { headers: { "x-goog-upload-status": "final" }, json: { file } };
    return { headers: { "x-goog-upload-url": `${origin}${path}?upload_id=upload-1` } };
  }
  if (path.endsWith(`/${file.name}`)) return { json: method === "DELETE" ? {} : file };
  return vendorError(404, `The stand-in has no route ${path}`);
}

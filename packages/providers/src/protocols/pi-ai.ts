import { readFile } from "node:fs/promises";
import type { AssistantMessage } from "@earendil-works/pi-ai";
import { builtinModels } from "@earendil-works/pi-ai/providers/all";
import { Failure, orFailure } from "@mediabus/core/failure";
import type { Reading } from "@mediabus/core/reading";
import { withUsage } from "@mediabus/core/usage/billed";
import type { Adapter, ReadRequest } from "../adapter.ts";
import { cutOff } from "../answers.ts";
import { commonImages } from "./openai-chat.ts";

const maxAnswerTokens = 4096;

/** Describes a picture with any model in pi-ai's registry. */
export const piAi: Adapter = { accepts: commonImages, read };

async function read(call: ReadRequest): Promise<Reading> {
  const { provider, file } = call;
  const models = builtinModels({ authContext: { env: async (name) => call.env[name], fileExists: async () => false } });
  const model = models.getModel(provider, call.model);
  if (!model) {
    const advice = "Check its spelling, or set baseUrl if it is served in OpenAI's dialect.";
    throw new Failure("noModel", `pi-ai's registry has no model ${provider}/${call.model}. ${advice}`);
  }
  // pi-ai would drop the picture without a word, and the model would make one up.
  if (!model.input.includes("image")) {
    throw new Failure("unsupported", `${provider}/${call.model} takes no images. Choose another model.`);
  }

  const failures: Failure[] = [];
  const image = { type: "image", data: await readFile(file.path, "base64"), mimeType: file.contentType } as const;
  const answer = await models.complete(
    model,
    {
      messages: [{ role: "user", content: [{ type: "text", text: call.prompt ?? "" }, image], timestamp: Date.now() }],
    },
    {
      apiKey: call.key,
      headers: call.headers,
      signal: call.signal,
      maxTokens: Math.min(maxAnswerTokens, model.maxTokens),
      maxRetries: 0,
      transport: "sse",
      cacheRetention: "none",
      fetch: fetchUnderPolicy(call, failures),
    },
  );
  if (failures[0]) throw failures[0];
  call.signal.throwIfAborted();
  const { input, cacheRead, cacheWrite, output } = answer.usage;
  return withUsage({ inputTokens: input + cacheRead + cacheWrite, outputTokens: output }, () => readingOf(answer));
}

/** pi-ai turns errors into text, so each `Failure` is also put where the caller can find its reason. */
function fetchUnderPolicy({ http, signal }: ReadRequest, failures: Failure[]): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const bytes = await request.bytes();
    const body = {
      contentType: request.headers.get("content-type") ?? "application/json",
      bytes: bytes.length,
      chunks: () => [bytes],
    };
    const reply = await orFailure(
      http.send({ url: request.url, headers: Object.fromEntries(request.headers), body, signal }),
    );
    if (reply instanceof Failure) {
      failures.push(reply);
      throw reply;
    }
    return new Response(reply.bytes, { headers: { "content-type": reply.headers["content-type"] ?? "" } });
  };
}

function readingOf({ stopReason, errorMessage = "", content }: AssistantMessage): Reading {
  if (stopReason === "length") throw cutOff(stopReason);
  if (stopReason !== "stop") {
    const reason = /refus|content.filter|safety/i.test(errorMessage) ? "contentPolicy" : "unavailable";
    throw new Failure(reason, `The model gave no whole answer: ${errorMessage || stopReason}`);
  }
  return { text: content.map((part) => (part.type === "text" ? part.text : "")).join("") };
}

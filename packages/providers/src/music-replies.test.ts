import { readFile } from "node:fs/promises";
import { Failure, orFailure } from "@mediabus/core/failure";
import { catalog } from "@mediabus/runtime/catalog";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { parseConfig } from "../../../test/support/config.ts";
import { fixture } from "../../../test/support/fixtures.ts";
import { cloudOutput } from "../../../test/support/music-queues.ts";
import { comfyMusic, lyriaAudio, lyriaReply, minimaxReply, streamOf } from "../../../test/support/music-vendors.ts";
import { replyOf } from "./http/reply.ts";

const mp3 = await readFile(await fixture("voice.mp3"));
const outputs = { 9: { audio: [{ filename: "a.mp3", subfolder: "", type: "output" }] } };
const error = { node_id: "2", node_type: "KSampler", exception_message: "No" };
const problem = { message: "No", details: "x" };
const history = (status_str) => ({ job: { status: { status_str, messages: [["execution_error", error]] }, outputs } });

/** A good reply with any one of its values replaced by anything, or dropped. */
function damaged(value): fc.Arbitrary<unknown> {
  const anything = fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined });
  if (typeof value !== "object") return anything;
  const inner = Object.keys(value).map((key) => ({
    weight: 4,
    arbitrary: damaged(value[key]).map((member) =>
      Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: member }),
    ),
  }));
  return fc.oneof({ weight: 1, arbitrary: anything }, ...inner);
}

it.each([
  [
    "google/lyria",
    "local",
    "submit",
    { ...lyriaReply({ text: "La" }, lyriaAudio(mp3)).json, usageMetadata: { promptTokenCount: 1 } },
  ],
  ["minimax/music", "local", "submit", minimaxReply(mp3.toString("hex")).json],
  [
    "comfy/workflow",
    "local",
    "submit",
    { prompt_id: "job", error: problem, node_errors: { 1: { errors: [problem] } } },
  ],
  ["comfy/workflow", "local", "poll", history("success")],
  ["comfy/workflow", "local", "poll", history("error")],
  ["comfy/workflow", "cloud", "poll", { status: "succeeded", outputs: [cloudOutput("a")], error: problem }],
  ["comfy/workflow", "cloud", "submit", { id: "job" }],
  ["fal/fal-ai/a", "local", "submit", { request_id: "job" }],
  ["fal/fal-ai/a", "local", "poll", { status: "COMPLETED", audio: { url: "link" }, lyrics: "La" }],
  ["openrouter/a", "local", "submit", { choices: [{ delta: { audio: { data: mp3.toString("base64") } } }] }],
])("%s (%s, %s) makes music, a job or a reason of any reply (%#)", async (model, mode, method, good) => {
  const { config } = parseConfig(
    JSON.stringify({ plugins: { entries: { comfy: { config: { mode, music: comfyMusic } } } } }),
  );
  const property = fc.asyncProperty(damaged(good), async (json) => {
    const http = {
      async send({ url, judge }) {
        const text = url.endsWith("/completions")
          ? streamOf(JSON.stringify(json) ?? "", "[DONE]").body
          : JSON.stringify(json);
        const reply = replyOf(200, {}, /\/view\?|\/content$/.test(url) ? mp3 : Buffer.from(text ?? ""));
        const fault = judge?.(reply);
        if (fault) throw new Failure(fault.reason, fault.explanation);
        return reply;
      },
    };
    const [id, ...name] = model.split("/");
    const connection = { config, http, baseUrl: "", headers: {}, model: name.join("/"), download: async () => mp3 };
    const vendor = await catalog.vendors.find((known) => known.id === id).music.connect(connection);
    const outcome = await orFailure(
      method === "poll" ? vendor.jobs.poll("job") : vendor.submit({ prompt: "jazz", images: [] }),
    );
    if (outcome instanceof Failure) expect(outcome.message.length).toBeLessThan(500);
    else if (method === "submit" && vendor.jobs) expect(outcome.job).toMatch(/^[\w-]+$/);
    else if (outcome) expect(outcome.tracks.map(({ bytes }) => mp3.equals(bytes))).toEqual([true]);
    else expect(method).toBe("poll");
  });
  await fc.assert(property, { seed: 4, numRuns: 150 });
});

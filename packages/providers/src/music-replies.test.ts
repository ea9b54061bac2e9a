import { readFile } from "node:fs/promises";
import { Failure, orFailure } from "@mediabus/core/failure";
import { connectMusic } from "@mediabus/runtime/connect-music";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { parseConfig } from "../../../test/support/config.ts";
import { fixture } from "../../../test/support/fixtures.ts";
import { comfyMusic, lyriaAudio, lyriaReply, minimaxReply, musicKeys } from "../../../test/support/music-vendors.ts";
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
  ["comfy/workflow", "cloud", "poll", { status: "completed", outputs, execution_error: error }],
])("%s (%s, %s) makes music, a job or a reason of any reply (%#)", async (model, mode, method, good) => {
  const { config } = parseConfig(
    JSON.stringify({ plugins: { entries: { comfy: { config: { mode, music: comfyMusic } } } } }),
  );
  const property = fc.asyncProperty(damaged(good), async (json) => {
    const http = {
      async send({ url, judge }) {
        const reply = replyOf(200, {}, url.includes("/view?") ? mp3 : Buffer.from(JSON.stringify(json) ?? ""));
        const fault = judge?.(reply);
        if (fault) throw new Failure(fault.reason, fault.explanation);
        return reply;
      },
    };
    const vendor = connectMusic(model, { config, keys: { ...musicKeys, COMFY_API_KEY: "comfy-key" }, http });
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

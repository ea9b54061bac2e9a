import { baseUrl, count, headers, inlineKey, name, ours, shared } from "@mediabus/core/config/file-parts";
import * as z from "zod";

// `plugins.entries.comfy` in the config file, as OpenClaw has it.

const nodeId = z.union([name, z.int()]);

const musicSection = ours({
  workflow: z.record(z.string(), z.unknown()).optional().describe("The workflow, in ComfyUI's API format."),
  workflowPath: name.optional().describe("A file that holds the workflow, relative to the config file."),
  promptNodeId: nodeId.describe("The node that takes the prompt."),
  promptInputName: name.default("text").describe("Its input for the prompt."),
  outputNodeId: nodeId.optional().describe("The node that saves the track. Default: every output."),
  seedNodeId: nodeId.optional().describe("The node that takes a fresh seed for each task."),
  seedInputName: name.default("seed").describe("Its input for the seed."),
  inputImageNodeId: nodeId.optional().describe("The node that takes a reference image."),
  inputImageInputName: name.default("image").describe("Its input for the image."),
  lyricsNodeId: nodeId.optional().describe("The node that takes `lyrics`. `instrumental` empties them."),
  lyricsInputName: name.optional().describe("Its input for the lyrics. Default: `lyrics`."),
  durationNodeId: z
    .union([nodeId, z.array(nodeId).min(1)])
    .optional()
    .describe("The node that takes `durationSeconds`, or a list of them."),
  durationInputName: name.optional().describe("Its input for the length. Default: `seconds`, or else `duration`."),
  pollIntervalMs: count.default(1500).describe("The wait between polls."),
  timeoutMs: count.optional().describe("Bounds one candidate."),
});

export const section = shared({
  enabled: z.boolean().default(true).describe("When false, ComfyUI is not used."),
  config: shared({
    mode: z.enum(["local", "cloud"]).default("local").describe("Your own ComfyUI server, or Comfy Cloud."),
    baseUrl: baseUrl.optional(),
    headers: headers.optional(),
    apiKey: inlineKey.optional(),
    music: musicSection.optional().describe("The workflow that makes music, and its nodes."),
  }).prefault({}),
}).prefault({});

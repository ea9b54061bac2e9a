import * as z from "zod";
import { Tenant } from "../tenant.ts";
import { media } from "./file-media.ts";
import { baseUrl, count, headers, inlineKey, name, ours, shared } from "./file-parts.ts";
import { price } from "./file-price.ts";

const choice = {
  primary: name.optional().describe("Tried first, as `provider/model`."),
  fallbacks: z.array(name).optional().describe("Tried next, in order."),
};
const timeoutMs = count.optional().describe("Bounds one candidate.");
const prices = z
  .record(name, price)
  .optional()
  .describe('Prices by `provider/model`, by provider, or under "*" for the rest.');
const musicModel = z.union([ours({ ...choice, timeoutMs, prices }), name]).optional();

const agentDefaults = shared(
  {
    model: z
      .union([shared(choice), name])
      .optional()
      .describe("The reply model. It leads auto-detection for a message that names no `ActiveModel`."),
    imageModel: z
      .union([shared(choice), name])
      .optional()
      .describe("Leads auto-detection for images."),
    musicGenerationModel: musicModel.describe("The music models to try."),
    mediaModels: shared({ music: musicModel.describe("The newer spelling of `musicGenerationModel`.") }).prefault({}),
    mediaGenerationAutoProviderFallback: z
      .boolean()
      .default(true)
      .describe("After the named music models, try every provider that has a key."),
  },
  ["models"],
);

const nodeId = z.union([name, z.int()]);

const comfyMusic = ours({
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
  timeoutMs,
});

const comfy = shared({
  enabled: z.boolean().default(true).describe("When false, ComfyUI is not used."),
  config: shared({
    mode: z.enum(["local", "cloud"]).default("local").describe("Your own ComfyUI server, or Comfy Cloud."),
    baseUrl: baseUrl.optional(),
    headers: headers.optional(),
    apiKey: inlineKey.optional(),
    music: comfyMusic.optional().describe("The workflow that makes music, and its nodes."),
  }).prefault({}),
});

const declaredModel = z.looseObject({
  id: name,
  input: z.array(z.string()).optional().describe("A model whose list lacks `image` is sent no picture."),
});

const provider = shared({
  baseUrl: baseUrl.optional(),
  headers: headers.optional(),
  apiKey: inlineKey.optional(),
  api: z.string().optional().describe("A server of your own is always called as `openai-completions`."),
  models: z.array(declaredModel).optional().describe("What the provider's models take."),
});

const tenant = ours({
  dailyBudgetUsd: z.number().min(0).optional().describe("Past this, in a UTC day, entries with a price are skipped."),
  maxConcurrent: count.max(100).optional().describe("How many of its jobs may be queued or running at once."),
});

/** The file that users write, in either of OpenClaw's dialects. */
export const ConfigFile = shared({
  $schema: z.string().optional().describe("This schema's path, for editors."),
  retentionDays: count.max(3650).default(30).describe("How long uploads, results, tracks and rows are kept."),
  tenants: z.record(Tenant, tenant).default({}).describe('Limits by tenant id. Those of "*" hold for each tenant.'),
  tools: shared({ media: media.prefault({}).describe("Media understanding.") }).prefault({}),
  agents: shared({ defaults: agentDefaults.prefault({}) }).prefault({}),
  models: shared({
    providers: z.record(z.string(), provider).default({}).describe("Settings for every call to a provider, by its id."),
  }).prefault({}),
  plugins: shared({ entries: shared({ comfy: comfy.prefault({}) }).prefault({}) }).prefault({}),
});
export type ConfigFile = z.infer<typeof ConfigFile>;

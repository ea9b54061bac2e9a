import * as z from "zod";
import { type Catalog, pluginsIn } from "../catalog.ts";
import { Tenant } from "../tenant.ts";
import { mediaOf } from "./file-media.ts";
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
  maxBacklog: count.optional().describe("On `serve`, how many of its messages and tasks may be unfinished."),
  maxStoredBytes: count.optional().describe("On `serve`, how much its files and results may take."),
});

const sectionsOf = (catalog: Catalog) => ({
  $schema: z.string().optional().describe("This schema's path, for editors."),
  retentionDays: count.max(3650).default(30).describe("How long uploads, results, tracks and rows are kept."),
  tenants: z.record(Tenant, tenant).default({}).describe('Limits by tenant id. Those of "*" hold for each tenant.'),
  tools: shared({ media: mediaOf(catalog).prefault({}).describe("Media understanding.") }).prefault({}),
  agents: shared({ defaults: agentDefaults.prefault({}) }).prefault({}),
  models: shared({
    providers: z.record(z.string(), provider).default({}).describe("Settings for every call to a provider, by its id."),
  }).prefault({}),
});

/** The file that users write, in either of OpenClaw's dialects. */
export function configFileOf(catalog: Catalog) {
  const entries = Object.fromEntries(pluginsIn(catalog).map(([id, { section }]) => [id, section]));
  return shared({ ...sectionsOf(catalog), plugins: shared({ entries: shared(entries).prefault({}) }).prefault({}) });
}
export type ConfigFile = z.infer<ReturnType<typeof configFileOf>>;

import * as z from "zod";
import { bundledCommand } from "../chain/commands.ts";
import { templateProblem } from "../chain/templates.ts";
import { Kind } from "../kind.ts";
import { baseUrl, count, headers, inlineKey, name, notRead, ours } from "./file-parts.ts";
import { price } from "./file-price.ts";
import { language } from "./file-speech.ts";

/** Leaves a Lambda invocation, which has 900 s, time to fetch the file and save the result. */
const maxTimeoutSeconds = 780;

/** A job's row keeps an attempt for each entry. */
const maxEntries = 50;

const options = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));

/** What an entry may set, and a kind may set for all its entries. */
export const settings = z
  .object({
    prompt: z.string().describe("The instruction for an image or video; vocabulary hints for audio."),
    language: language.describe("The spoken language, as a code such as `de` or `pt-BR`. Default: detected."),
    maxChars: count.describe("Longer output is cut. Default: 500 for image and video, no limit for audio."),
    maxBytes: count.describe("A larger file skips the entry. Default: image 10 MiB, audio 20 MiB, video 50 MiB."),
    maxSeconds: count.describe("A longer recording is split into parts. Default: what the model takes."),
    timeoutSeconds: z
      .number()
      .positive()
      .max(maxTimeoutSeconds)
      .describe("Bounds one entry, retries included. Default: 60, or 120 for video."),
    baseUrl,
    headers,
    providerOptions: z.record(z.string(), options).describe("Request options by provider id."),
    request: notRead,
  })
  .partial();
export type FileSettings = z.infer<typeof settings>;

const modelFields = ours({
  type: z
    .enum(["provider", "cli", "engine"])
    .optional()
    .describe("Default: `cli` if there is a `command`, else `provider`."),
  id: name.optional().describe("For an entry of type `engine`: one of our engines, such as `speech`."),
  provider: name
    .regex(/^\w+([.-]\w+)*$/, 'must be an id such as "openai". The model has a setting of its own.')
    .optional()
    .describe("A provider's id, such as `openai`."),
  model: name.optional().describe("Default: the provider's default for the kind."),
  profile: name.optional().describe("Use only the key in `<KEY>_<PROFILE>`."),
  preferredProfile: name.optional().describe("Use the key in `<KEY>_<PROFILE>` if it is set."),
  apiKey: inlineKey.optional(),
  command: name
    .optional()
    .describe("A program, run without a shell. `whisper-cli` comes with mediabus, and needs no `args`."),
  args: z.array(z.string()).optional().describe("Its arguments, with templates such as `{{MediaPath}}`."),
  capabilities: z.array(Kind).min(1).optional().describe("The kinds of media that this entry serves."),
  price: price.optional().describe("What a call costs, in US dollars, for `costUsd`, usage and budgets."),
  ...settings.shape,
});
export type FileModel = z.infer<typeof modelFields>;

export const models = z
  .array(
    modelFields
      .superRefine((model, context) => {
        for (const [path, message] of entryProblems(model)) context.addIssue({ code: "custom", path, message });
      })
      .meta({ id: "model", additionalProperties: false }),
  )
  .max(maxEntries, `must have at most ${maxEntries} entries.`);

/** What only an entry of another type may have. */
const foreignKeys = {
  provider: ["command", "args", "id"],
  cli: ["provider", "baseUrl", "headers", "id"],
  engine: ["provider", "baseUrl", "headers", "command", "args"],
} as const;

function* entryProblems(model: FileModel): Generator<[path: PropertyKey[], message: string]> {
  const { command, args = [], type = command === undefined ? "provider" : "cli" } = model;
  for (const key of foreignKeys[type]) {
    if (key in model) yield [[key], `does not belong in ${type === "engine" ? "an" : "a"} ${type} entry. Remove it.`];
  }
  if (type === "provider") {
    if (!model.provider) yield [["provider"], 'is required, as in { provider: "openai", model: "gpt-5.2" }.'];
  } else if (type === "engine") {
    if (!model.id) yield [["id"], 'is required, as in { type: "engine", id: "speech" }.'];
  } else if (!command) {
    yield [["command"], "is required in a cli entry."];
  } else if (args.length === 0 && command !== bundledCommand) {
    yield [["args"], 'is required, to hand the program its file: ["{{MediaPath}}"].'];
  }
  const hasTemplates = args.some((argument) => argument.includes("{{"));
  for (const [index, argument] of args.entries()) {
    const problem = templateProblem(argument, hasTemplates);
    if (problem) yield [["args", index], problem];
  }
}

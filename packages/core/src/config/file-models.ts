import * as z from "zod";
import { Capability } from "../capability.ts";
import { isBundledWhisper } from "../chain/commands.ts";
import { baseUrl, count, headers, inlineKey, name, notRead, ours } from "./file-parts.ts";
import { language } from "./language.ts";
import { templateProblem } from "./templates.ts";

/** Leaves a Lambda invocation, which has 900 s, time to fetch the file and save the result. */
const maxTimeoutSeconds = 780;

/** A job's row keeps an attempt for each entry. */
const maxEntries = 50;

const options = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));

/** What an entry may set, and a capability may set for all its entries. */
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
    providerOptions: z.record(z.string(), options).describe("Request options by provider id, such as `deepgram`."),
    deepgram: options.describe("The older spelling of `providerOptions.deepgram`."),
    request: notRead,
  })
  .partial();
export type FileSettings = z.infer<typeof settings>;

const modelFields = ours({
  type: z.enum(["provider", "cli"]).optional().describe("Default: `cli` if there is a `command`, else `provider`."),
  provider: name
    .regex(/^\w+([.-]\w+)*$/, 'must be an id such as "openai". The model has a setting of its own.')
    .optional()
    .describe("A provider's id, such as `openai`."),
  model: name.optional().describe("Default: the provider's default for the capability."),
  profile: name.optional().describe("Use only the key in `<KEY>_<PROFILE>`."),
  preferredProfile: name.optional().describe("Use the key in `<KEY>_<PROFILE>` if it is set."),
  apiKey: inlineKey.optional(),
  command: name.optional().describe("A program, run without a shell. `whisper-cli` with no `args` is the bundled one."),
  args: z.array(z.string()).optional().describe("Its arguments, with templates such as `{{MediaPath}}`."),
  capabilities: z.array(Capability).min(1).optional().describe("The kinds of media that this entry serves."),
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

function* entryProblems(model: FileModel): Generator<[path: PropertyKey[], message: string]> {
  const { command, args = [] } = model;
  const isCli = model.type ? model.type === "cli" : command !== undefined;
  for (const key of isCli ? (["provider", "baseUrl", "headers"] as const) : (["command", "args"] as const)) {
    if (key in model) yield [[key], `does not belong in a ${isCli ? "cli" : "provider"} entry. Remove it.`];
  }
  if (!isCli) {
    if (!model.provider) yield [["provider"], 'is required, as in { provider: "openai", model: "gpt-5.2" }.'];
  } else if (!command) {
    yield [["command"], "is required in a cli entry."];
  } else if (args.length === 0 && !isBundledWhisper({ command, args })) {
    yield [["args"], 'is required, to hand the program its file: ["{{MediaPath}}"].'];
  }
  const hasTemplates = args.some((argument) => argument.includes("{{"));
  for (const [index, argument] of args.entries()) {
    const problem = templateProblem(argument, hasTemplates);
    if (problem) yield [["args", index], problem];
  }
}

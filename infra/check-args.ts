import { Kind } from "@mediabus/core/kind";
import { plainWords, problemsOf } from "@mediabus/core/parsing/problems";
import * as z from "zod";
import type { MediabusArgs } from "./args.ts";

const Megabytes = z
  .preprocess((given) => {
    const [, amount, unit] = /^([\d.]+) (MB|GB)$/.exec(String(given)) ?? [];
    return unit ? Math.round(Number(amount) * (unit === "GB" ? 1024 : 1)) : given;
  }, z.int('must be a size such as "512 MB" or "3 GB".'))
  .refine((size) => size >= 512 && size <= 10_240, "must be from 512 MB to 10 GB.");

const Worker = z.preprocess(
  (given) => (typeof given === "number" ? { concurrency: given } : given),
  z.strictObject({ concurrency: z.int().min(2).max(1000).optional(), memory: Megabytes.optional() }),
);
const Consumer = z.enum([...Kind.options, "ingest", "download", "webhook"]);

const Origin = z
  .string()
  .refine(
    (text) => /^https?:\/\/[^*,]+$/.test(text) && URL.canParse(text) && new URL(text).origin === text,
    "must be an origin, such as https://example.com, with no path or wildcard.",
  );
/** They travel in the function's environment, which holds 4 KB. */
const Http = z.strictObject({ origins: z.array(Origin).max(20).default([]) });

/** Pulumi's outputs have no value yet, so they pass as they are. */
const given = <Key extends keyof MediabusArgs>() => z.custom<MediabusArgs[Key]>();
const transformed = ["bucket", "bus", "function", "image", "logGroup", "queue", "role", "stateMachine", "table"];

const Options = z.strictObject({
  config: z.string().optional(),
  http: z
    .preprocess((given) => (given === true ? {} : given === false ? undefined : given), Http.optional())
    .optional(),
  webhooks: z.boolean().default(false),
  vpc: given<"vpc">()
    .refine((vpc) => vpc?.privateSubnets && vpc.securityGroups, "must have privateSubnets and securityGroups.")
    .optional(),
  maxMemory: Megabytes.default(10_240),
  workers: z
    .preprocess(
      (given) => (typeof given === "number" ? Object.fromEntries(Kind.options.map((kind) => [kind, given])) : given),
      z.partialRecord(Consumer, Worker.optional()),
    )
    .prefault({}),
  kmsKey: given<"kmsKey">()
    .refine((key) => typeof key !== "string" || /^arn:[\w-]+:kms:[\w-]+:\d+:key\//.test(key), "must be a key's ARN.")
    .optional(),
  imageSetup: z.union([z.string(), z.array(z.string()).transform((lines) => lines.join("\n"))]).default(""),
  transform: z
    .strictObject(Object.fromEntries(transformed.map((type) => [type, z.unknown().optional()])))
    .transform((transforms) => transforms as NonNullable<MediabusArgs["transform"]>)
    .prefault({}),
  standalone: z.boolean().default(false),
});
export type Options = z.infer<typeof Options>;

/** SST runs a config without checking its types, so a slip would otherwise be deployed as a default. */
export function checkArgs(name: string, args: MediabusArgs): Options {
  checkName(name);
  return checked(name, Options, args);
}

/** Pulumi names a role or a rule's target after it, and AWS allows those 64 characters. */
export function checkName(name: string): void {
  if (!/^[A-Za-z][A-Za-z0-9]{0,23}$/.test(name)) {
    throw new Error(`The name "${name}" must be 1 to 24 letters and digits, and start with a letter.`);
  }
}

export function checked<Schema extends z.ZodType>(name: string, schema: Schema, args: unknown): z.infer<Schema> {
  const { data, error } = schema.safeParse(args, { error: plainWords });
  if (error) throw new Error(`The options of "${name}" are wrong:\n${problemsOf(error).join("\n")}`);
  return data;
}

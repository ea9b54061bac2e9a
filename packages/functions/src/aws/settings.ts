import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Config } from "@mediabus/core/config";
import type { Kind } from "@mediabus/core/kind";
import type { Context } from "aws-lambda";
import * as z from "zod";

const name = z.string().min(1);
const seconds = z.coerce.number().positive();
const list = z
  .string()
  .default("")
  .transform((text) => text.split(",").filter(Boolean));

const settings = {
  INBOX_BUCKET: name,
  RESULTS_BUCKET: name,
  MESSAGES_TABLE: name,
  JOBS_TABLE: name,
  MEMOS_TABLE: name,
  SLOTS_TABLE: name,
  TASKS_TABLE: name,
  USAGE_TABLE: name,
  KEYS_TABLE: name,
  WEBHOOKS_TABLE: name,
  /** Set only with the component's option. */
  WEBHOOKS_QUEUE_URL: name.optional(),
  UPLOADS_QUEUE_URL: name,
  DOWNLOADS_QUEUE_URL: name,
  BUS_NAME: name,
  STATE_MACHINE_ARN: name,
  STAGE: name,
  CONFIG_PATH: name.optional(),
  KEY_PREFIX: name,
  KEY_NAMES: list,
  HTTP_ORIGINS: list,
  LEASE_SECONDS: seconds.default(30),
};

/** The variable `MEDIABUS_<key>`. Each function is given only those that it uses, so they are read one by one. */
export function setting<Key extends keyof typeof settings>(key: Key): z.infer<(typeof settings)[Key]> {
  return read(`MEDIABUS_${key}`, settings[key]) as z.infer<(typeof settings)[Key]>;
}

export function jobQueueUrl(kind: Kind): string {
  return read(`MEDIABUS_${kind.toUpperCase()}_QUEUE_URL`, name);
}

function read<Schema extends z.ZodType>(variable: string, schema: Schema): z.infer<Schema> {
  const parsed = schema.safeParse(process.env[variable]);
  if (!parsed.success) throw new Error(`This function needs a valid ${variable}. Set it in infra/.`);
  return parsed.data;
}

/** The config that was checked at deploy time and packed beside the handler. */
export function deployedConfig(): Config {
  const path = setting("CONFIG_PATH") ?? join(process.env.LAMBDA_TASK_ROOT ?? "", "config.json");
  return Config.parse(JSON.parse(readFileSync(path, "utf8")));
}

/** When this invocation will be stopped, in milliseconds since the epoch. */
export function endOf(context: Pick<Context, "getRemainingTimeInMillis">): number {
  return Date.now() + context.getRemainingTimeInMillis();
}

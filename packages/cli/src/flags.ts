import { type Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import type { ListFlags } from "./stack/list-filter.ts";

/** The root command, with the flags that every command takes. */
export type Program = Command<[], { config?: string; json?: true }>;

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

export function portNumber(text: string): number {
  if (wholeNumber(text) > 65_535) throw new InvalidArgumentError("Give a port from 1 to 65535.");
  return Number(text);
}

export function seconds(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text)))) throw new InvalidArgumentError("Give seconds, such as 30.");
  return Number(text);
}

/** An unset shell variable gives an empty name, which must not pass for no flag at all. */
export function name(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Give a name, or leave the flag out.");
  return text;
}

/** The command that runs checks what is in it, so that `--help` loads no schema. */
function json(text: string): object {
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value === "object" && value !== null) return value;
  } catch {}
  throw new InvalidArgumentError(`Give a JSON object, such as '{"audio":{"language":"de"}}'.`);
}

export const defaultDataFolder = ".mediabus";

export const stage = new Option("--stage <name>", "a deployed stage, instead of the local stack").argParser(name);
export const url = new Option("--url <url>", "`serve` or a stack's URL instead, with the key in MEDIABUS_API_KEY")
  .argParser(name)
  .conflicts("stage");
export const session = new Option("--session <key>", "the chat session").argParser(name);
export const channel = new Option("--channel <name>", "the chat's channel, such as telegram");
export const chatType = new Option("--chat-type <type>", "direct, group or channel");
export const caption = new Option("--caption <text>", "the text that came with the files");
export const activeModel = new Option("--active-model <provider/model>", "the agent's own model, to try first");
export const dryRun = new Option("--dry-run", "show the chain for each file and why, and run nothing");
const limit = new Option("--limit <count>", "how many to list, at most 100 (default: 20)").argParser(wholeNumber);
const cursor = new Option("--cursor <cursor>", "go on from an earlier page");
export const output = new Option("--output <folder>", "where to save tracks");

export const tenant = new Option("--tenant <id>", "the customer that it is for").argParser(name);
export const idempotencyKey = new Option(
  "--idempotency-key <key>",
  "a second message with this key is the first",
).argParser(name);
export const options = new Option("--options <json>", "settings for this message, which win over the config").argParser(
  json,
);
export const since = new Option("--since <time>", "from this UTC day or ISO time on, such as 2026-01-31").argParser(
  name,
);
export const until = new Option("--until <time>", "up to and with this UTC day or ISO time").argParser(name);

/** Adds the flags that `filterOf` reads. */
export function withListFlags(command: Command): Command<[], Pick<ListFlags, keyof ListFlags>> {
  return command
    .addOption(session)
    .addOption(tenant)
    .addOption(since)
    .addOption(until)
    .addOption(limit)
    .addOption(cursor)
    .addOption(stage)
    .addOption(url);
}

import { type Catalog, type Times, vendorOf } from "../catalog.ts";
import type { Config } from "../config.ts";
import { commandName } from "./commands.ts";
import type { Entry } from "./entry.ts";

/** Whether an entry is known not to give the times that were asked for, without which there are no subtitles or turns. */
export function lacksTimes(entry: Entry, { media: { audio } }: Config, catalog: Catalog): boolean {
  const needed =
    audio.times ?? (audio.words ? "words" : (audio.speakers || audio.subtitles === "always") && "segments");
  const given = entry.kind === "audio" && needed ? timesOf(entry, catalog) : "words";
  return given !== "words" && given !== needed;
}

function timesOf(entry: Entry, catalog: Catalog): Times | undefined {
  if (entry.type === "engine") return "words";
  // A user's own program may give anything.
  if (entry.type === "cli")
    return catalog.vendors.some(({ commands }) => commands?.includes(commandName(entry.command))) ? undefined : "words";
  const vendor = vendorOf(entry.provider, catalog);
  if (entry.options.response_format === "verbose_json") return "words";
  return vendor ? vendor.timesOf?.(entry.model) : whisperTimes(entry.model);
}

/** Among the servers that copy OpenAI's API, only Whisper is sure to have `verbose_json`. */
export const whisperTimes = (model: string): Times | undefined => (/whisper/i.test(model) ? "words" : undefined);

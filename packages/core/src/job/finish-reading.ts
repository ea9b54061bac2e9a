import type { Entry } from "../chain/entry.ts";
import { Failure, orFailure } from "../failure.ts";
import { kindFacts } from "../kind.ts";
import type { Reading } from "../reading.ts";
import { remarksOf, unreadWarning, withinMaxChars } from "../result/finding.ts";
import { joinSpeech, withSpeakers } from "../result/speakers.ts";
import { wantsSubtitles } from "../result/subtitles.ts";
import { ocrEntry } from "./child-entries.ts";
import type { JobRun } from "./job-file.ts";
import type { WorkerServices } from "./services.ts";

/** An entry's answer as it is stored: with what the config asks for, without what it does not, and within `maxChars`. */
export async function finishReading(
  answer: Reading,
  entry: Entry,
  job: JobRun,
  services: WorkerServices,
): Promise<Reading> {
  const { role, kind } = job.assignment;
  const reading =
    kind === "audio" ? asSpeech(answer, entry, job, services) : await withOcr(answer, entry, job, services);
  // A part is cut only once it is joined.
  if (role === "part") return reading;

  const cut = withinMaxChars(reading.text, entry.maxChars, kindFacts[kind].isDescribed);
  const heading = role === "screens" ? "Text on screen:" : "Text in the image:";
  const spelt = reading.ocr?.text && `${cut.text}\n\n${heading}\n${reading.ocr.text}`;
  const all = spelt ? withinMaxChars(spelt, entry.isMaxCharsDefault ? undefined : entry.maxChars, false) : cut;
  const pages = reading.pages?.filter(({ offset }) => offset <= all.text.length);
  return { ...reading, text: all.text, pages, ...remarksOf(reading, cut, all) };
}

function asSpeech(reading: Reading, entry: Entry, { assignment, file }: JobRun, { config }: WorkerServices): Reading {
  const { role, attachmentKind } = assignment;
  // Words would push a voice note's reading out of its row, and so make it dearer.
  const keepsWords =
    entry.words ||
    wantsSubtitles(config, attachmentKind, role === "part" ? Infinity : file.inspection?.durationSeconds);
  const segments = reading.segments?.map(({ words, speaker, ...segment }) => ({
    ...segment,
    ...(keepsWords && words && { words }),
    ...(entry.speakers && speaker !== undefined && { speaker }),
  }));
  if (!segments?.some(({ speaker }) => speaker !== undefined)) return { ...reading, segments };
  const numbered = withSpeakers(segments);
  return { ...reading, segments: numbered, text: joinSpeech(numbered, reading.language) };
}

/** With `image.ocr: "always"`, a vendor's description of a picture gains the text in it. */
async function withOcr(
  reading: Reading,
  entry: Entry,
  { assignment, file }: JobRun,
  services: WorkerServices,
): Promise<Reading> {
  const isWanted = services.config.media.image.ocr === "always" && assignment.attachmentKind === "image";
  const reader = isWanted && entry.type !== "engine" && ocrEntry(services.config, await services.reader.environment());
  if (!reader) return reading;
  const spelt = await orFailure((await file.media()).read(reader, assignment.facts));
  if (!(spelt instanceof Failure)) return { ...reading, ocr: spelt.ocr, ...remarksOf(reading, spelt) };
  const warnings = spelt.reason === "empty" ? [] : [unreadWarning("The text in the image", spelt)];
  return { ...reading, ...remarksOf(reading, { warnings }) };
}

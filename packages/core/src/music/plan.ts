import type { MusicVendor } from "../catalog.ts";
import type { Config } from "../config.ts";
import type { Settings } from "../events/music-task.ts";
import { Failure } from "../failure.ts";
import type { ModeCapabilities } from "../music-capabilities.ts";
import { shorten } from "../text.ts";
import { maxTimeoutMs } from "./arguments.ts";
import { candidateModels, type MusicSetup, usableVendor } from "./candidates.ts";
import type { Candidate, MusicRequest } from "./task-row.ts";

/** MiniMax takes two to five minutes over a song. */
const defaultTimeoutMs = 360_000;
/** A blocking call and the saving of its track must fit into one Lambda invocation. */
const maxBlockingTimeoutMs = 780_000;

/** Decides, before anything is sent, what each candidate will be asked for or why it is passed over. */
export function planCandidates(request: MusicRequest, setup: MusicSetup): Candidate[] {
  return candidateModels(setup, request.model).map((model) => {
    const vendor = usableVendor(model, setup);
    const settings = vendor instanceof Failure ? vendor : settingsFor(request, model, vendor, setup.config);
    if (settings instanceof Failure) return { model, skip: { reason: settings.reason, message: settings.message } };
    return { model, settings };
  });
}

function settingsFor(request: MusicRequest, model: string, vendor: MusicVendor, config: Config): Settings | Failure {
  const { music: facts } = vendor;
  const mode = modeFor(request, model, vendor, config);
  if (mode instanceof Failure) return mode;
  const { hints, ignoredOverrides } = sortHints(request, mode);
  const tooLong =
    overLimit("prompt", request.prompt, mode.maxPromptChars) ?? overLimit("lyrics", hints.lyrics, mode.maxLyricsChars);
  if (tooLong) return tooLong;

  const askedSeconds = hints.durationSeconds;
  const durationSeconds =
    askedSeconds && clamp(Math.round(askedSeconds), mode.maxDurationSeconds, mode.minDurationSeconds);
  const askedMs =
    request.timeoutMs ?? config.music.plugins[vendor.id]?.timeoutMs ?? config.music.timeoutMs ?? defaultTimeoutMs;
  const timeoutMs = clamp(askedMs, facts.isPolled ? maxTimeoutMs : maxBlockingTimeoutMs);
  const images = request.images.length || undefined;
  const ignored = ignoredOverrides.map(({ key, value }) => (key === "lyrics" ? key : `${key}=${value}`)).join(", ");
  const warnings = [
    ignored && `Ignored, because ${model} cannot honour it: ${ignored}.`,
    request.lyrics && hints.instrumental && "An instrumental has no lyrics. Leave instrumental out to have them sung.",
    durationSeconds &&
      facts.steersDuration &&
      `${model} has no control of length, so ${durationSeconds} s is only a hint in its prompt. Go by the measured length.`,
  ];
  return {
    applied: {
      ...hints,
      mode: images ? "edit" : "generate",
      images,
      lyrics: hints.lyrics ? true : undefined,
      durationSeconds,
      timeoutMs,
    },
    warnings: warnings.filter((warning) => typeof warning === "string").filter(Boolean),
    ignoredOverrides,
    normalization: { durationSeconds: change(askedSeconds, durationSeconds), timeoutMs: change(askedMs, timeoutMs) },
  };
}

function modeFor(
  { images }: MusicRequest,
  model: string,
  { id, music }: MusicVendor,
  config: Config,
): ModeCapabilities | Failure {
  const { generate, edit } = music.capabilitiesOf(model.slice(model.indexOf("/") + 1), config);
  if (images.length === 0) return generate;
  if (!edit.enabled) return new Failure("unsupported", "It takes no reference images. Leave them out.");
  const { imageProblem } = config.music.plugins[id] ?? {};
  if (imageProblem) return new Failure("unsupported", imageProblem);
  if (images.length > edit.maxInputImages) {
    return new Failure("unsupported", `It takes at most ${edit.maxInputImages} of the ${images.length} images.`);
  }
  const unknown = images.find(({ contentType }) => !edit.imageTypes.includes(contentType));
  if (unknown) return new Failure("unsupported", `It cannot read ${unknown.contentType}. Send a JPEG or PNG image.`);
  if (images.reduce((sum, { bytes }) => sum + bytes, 0) <= edit.maxInputBytes) return edit;
  return new Failure("tooLarge", `It takes ${edit.maxInputBytes} bytes of images in all. Send fewer or smaller ones.`);
}

type Hints = Pick<MusicRequest, "lyrics" | "instrumental" | "durationSeconds" | "format">;

function sortHints(request: Hints, mode: ModeCapabilities): { hints: Hints } & Pick<Settings, "ignoredOverrides"> {
  const honoured: Record<keyof Hints, boolean> = {
    lyrics: mode.supportsLyrics && !(mode.supportsInstrumental && request.instrumental),
    instrumental: mode.supportsInstrumental,
    durationSeconds: mode.supportsDuration,
    format: mode.supportedFormats.includes(request.format ?? ""),
  };
  const given = (Object.keys(honoured) as (keyof Hints)[]).flatMap((key) => {
    const value = request[key];
    return value === undefined ? [] : [{ key, value }];
  });
  return {
    hints: Object.fromEntries(given.filter(({ key }) => honoured[key]).map(({ key, value }) => [key, value])),
    ignoredOverrides: given
      .filter(({ key }) => !honoured[key])
      .map(({ key, value }) => ({ key, value: typeof value === "string" ? shorten(value, 80) : value })),
  };
}

function overLimit(name: string, text = "", maxChars = Number.POSITIVE_INFINITY): Failure | undefined {
  if (text.length <= maxChars) return undefined;
  return new Failure("tooLarge", `It takes ${maxChars} characters of ${name}, not ${text.length}. Shorten the text.`);
}

function clamp(value: number, max = Number.POSITIVE_INFINITY, min = 1): number {
  return Math.min(Math.max(value, min), max);
}

function change(requested?: number, applied?: number): Settings["normalization"]["timeoutMs"] {
  return requested && applied && requested !== applied ? { requested, applied } : undefined;
}

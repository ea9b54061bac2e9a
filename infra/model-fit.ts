import type { Config } from "@mediabus/core/config";
import { kindFacts, kinds } from "@mediabus/core/kind";
import type { Fleet } from "./fleet.ts";

/** What the keyless engines run with, in the memory that the workers have. */
export interface Fit {
  config: Config;
  ocr: "pp-ocr" | "tesseract";
  /** Each says what was given up. */
  warnings: string[];
}

/**
 * A whole worker's MB: its peak in `npm run bench -- worker-memory`, and about a sixth more. Whisper `base` and
 * Tesseract fit in the least that is allowed.
 */
const needs = {
  speech: { auto: 1450, compact: 1200, parakeet: 1200, turbo: 1450, small: 720 } as Record<string, number>,
  ppOcr: 700,
  captionBesideOcr: 1200,
};
/** These have Whisper `small` in place of `turbo`. */
const lighterSpeech: Record<string, string> = { auto: "compact", turbo: "small" };
const megabytesPerCore = 1769;

/** A video's sound goes to the audio worker and its frames to the image worker, so its own worker loads no model. */
export function fitModels(given: Config, fleet: Fleet): Fit {
  const fit: Fit = { config: structuredClone(given), ocr: "pp-ocr", warnings: [] };
  const { media } = fit.config;
  function lacks(memoryMb: number, neededMb: number, loss: string): boolean {
    const isShort = memoryMb < neededMb;
    if (isShort) fit.warnings.push(`With ${memoryMb} MB, ${loss}. Give it ${neededMb} MB to avoid that.`);
    return isShort;
  }

  const speech = media.audio.localModel;
  const fits = (model: string): boolean => fleet.audio.memoryMb >= (needs.speech[model] ?? 0);
  media.audio.localModel = [speech, lighterSpeech[speech] ?? "base"].find(fits) ?? "base";
  const worseSpeech =
    media.audio.localModel === "compact"
      ? "the audio worker reads the languages that Parakeet lacks with Whisper small in place of turbo"
      : `the audio worker reads speech with Whisper ${media.audio.localModel} in place of ${speech}`;
  lacks(fleet.audio.memoryMb, needs.speech[speech] ?? 0, worseSpeech);

  const noCaptions = "the image worker writes no keyless captions";
  media.image.localCaption &&= !lacks(fleet.image.memoryMb, needs.captionBesideOcr, noCaptions);

  const worseText = "an image or document worker reads text with Tesseract alone, less accurately";
  if (lacks(Math.min(fleet.image.memoryMb, fleet.document.memoryMb), needs.ppOcr, worseText)) fit.ocr = "tesseract";

  for (const kind of kinds) {
    // With a part of a core, the same work takes that much longer.
    const slowness = Math.ceil(megabytesPerCore / fleet[kind].memoryMb);
    if (slowness > 1) media[kind].defaults = { timeoutSeconds: slowness * kindFacts[kind].defaults.timeoutSeconds };
  }
  return fit;
}

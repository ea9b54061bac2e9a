import * as z from "zod";
import type { Usage } from "../attempt.ts";

const usd = z.number().optional();

/** What the user says that a model costs. The parts add up. */
export const Price = z.object({
  perRequestUsd: usd,
  perMinuteUsd: usd,
  perMillionInputTokensUsd: usd,
  perMillionOutputTokensUsd: usd,
});
export type Price = z.infer<typeof Price>;

/** Sums are kept in whole billionths of a dollar, so that ten calls at $0.10 spend a budget of $1 exactly. */
export function toNanoUsd(dollars: number): number {
  return Math.round(dollars * 1e9);
}

export function toUsd(nanoUsd: number): number {
  return nanoUsd / 1e9;
}

export function isFree(price: Price | undefined): boolean {
  return !Object.values(price ?? {}).some(Boolean);
}

/** What a vendor says it billed for wins over the length that we measured. */
export function costOf(price: Price, usage: Usage = {}, measuredSeconds = 0): number {
  const { perRequestUsd = 0, perMinuteUsd = 0, perMillionInputTokensUsd = 0, perMillionOutputTokensUsd = 0 } = price;
  const { audioSeconds = measuredSeconds, inputTokens = 0, outputTokens = 0 } = usage;
  const parts = [
    perRequestUsd,
    (perMinuteUsd * audioSeconds) / 60,
    (perMillionInputTokensUsd * inputTokens) / 1e6,
    (perMillionOutputTokensUsd * outputTokens) / 1e6,
  ];
  // No reply, however wrong, may pay money back.
  return toUsd(toNanoUsd(parts.reduce((sum, part) => sum + Math.max(part, 0), 0)));
}

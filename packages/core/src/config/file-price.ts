import * as z from "zod";
import { ours } from "./file-parts.ts";

/** Far above any real price, and low enough that a day's sum stays exact. */
const maxUsd = 10_000;

const usd = (description: string): z.ZodOptional<z.ZodNumber> =>
  z.number().min(0).max(maxUsd).optional().describe(description);

export const price = ours({
  perRequestUsd: usd("For each call."),
  perMinuteUsd: usd("For each minute of the recording, video or track."),
  perMillionInputTokensUsd: usd("By the count that the vendor reports."),
  perMillionOutputTokensUsd: usd("By the count that the vendor reports."),
}).meta({ id: "price", additionalProperties: false });

import { expect } from "vitest";

/** Matches a loss by its code and some of its words. */
export const lossOf = (code: string, words: string | RegExp) =>
  expect.objectContaining({
    code,
    message: typeof words === "string" ? expect.stringContaining(words) : expect.stringMatching(words),
  });

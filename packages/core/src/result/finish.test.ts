import { expect, test } from "vitest";
import { echoText } from "./finish.ts";

test("the transcript goes in literally", () => {
  expect(echoText('📝 "{transcript}"', "$& costs {transcript}")).toBe('📝 "$& costs {transcript}"');
});

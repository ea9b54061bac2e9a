import { expect, test } from "vitest";
import { speechToolset } from "./toolset.ts";

test("set-up leaves out whisper-server, which only a test runs", () => {
  const paths = Object.values(speechToolset({}).tools).map(({ path }) => path);
  expect(paths.filter((path) => path.endsWith("/whisper-cli"))).toHaveLength(1);
  expect(paths.filter((path) => path.includes("whisper-server"))).toEqual([]);
});

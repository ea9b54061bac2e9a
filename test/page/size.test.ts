import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { repository } from "../support/cli.ts";

test("the page's files have under 100 kB together, compressed", () => {
  const folder = join(repository, "dist/web");
  const names = readdirSync(folder).filter((name) => name !== "LICENSES.txt" && !name.startsWith("."));
  expect(names).toEqual(expect.arrayContaining(["index.html", "page.js", "page.css"]));
  const bytes = names.reduce((sum, name) => sum + gzipSync(readFileSync(join(folder, name))).length, 0);
  expect(bytes).toBeLessThan(100_000);
});

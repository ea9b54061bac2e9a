import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { examplesIn, runCli } from "../support/cli.ts";
import { fixture } from "../support/fixtures.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { startServe } from "../support/serve.ts";
import { vendorText } from "../support/vendor-replies.ts";
import { callerOf } from "./caller.ts";
import { startVendors } from "./vendors.ts";

test("every shell example in docs/http.md succeeds, and each route has one", async () => {
  const vendors = await startVendors();
  onTestFinished(async () => void (await vendors.stop()));
  const cwd = scratchFolder();
  copyFileSync(await fixture("voice.ogg"), join(cwd, "note.oga"));
  copyFileSync(await fixture("photo.jpg"), join(cwd, "photo.jpg"));
  await using server = await startServe({ cwd, config: vendors.config, env: vendors.keys });
  const examples = examplesIn("http.md", "sh").join("\n");
  const script = examples
    .replace("https://example.com/note.oga", `${vendors.reading.url}/note.ogg`)
    .replace("https://bot.example", vendors.reading.url)
    // A stream has no end, and 28 is curl's code for that.
    .replace(/^curl -N [^#\n]*/m, "$& --max-time 1 || test $$? = 28 ");
  expect(new Set(script.match(/https?:\/\/[^/]+/g))).toEqual(new Set([vendors.reading.url]));
  const strictCurl = `curl() { command curl -sS --fail-with-body -w '%{stderr}%{method} %{url}\\n' "$@"; }`;

  const command = ["bash", "-eo", "pipefail", "-c"];
  const { code, stdout, stderr } = await runCli([`${strictCurl}\n${script}`], {
    cwd,
    command,
    env: { URL: server.url },
  });

  expect(code, stderr + stdout.slice(-500)).toBe(0);
  expect(stdout).toContain(vendorText.transcript);
  expect(stdout).not.toMatch(/"outcome":"(failed|skipped)"/);
  expect(readFileSync(join(cwd, "track.mp3")).length).toBeGreaterThan(1000);
  const { paths } = await callerOf(server.url).ok("GET", "/openapi.json");
  for (const [path, methods] of Object.entries(paths)) {
    for (const method of Object.keys(methods)) {
      expect(stderr).toMatch(new RegExp(`^${method} ${server.url}${path.replace(/\{\w+\}/g, "[^/]+")}(\\?|$)`, "im"));
    }
  }
});

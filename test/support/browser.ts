import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

// The shell is the same browser with no windows of its own, and takes half the time.
const onPath = ["chromium-headless-shell", "chromium", "chromium-browser"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

/** One that is named must work: its tests then fail, and never skip. */
export const chromiumPath = process.env.MEDIABUS_CHROMIUM || onPath;

export const noChromium = "needs Chromium, on PATH or named by MEDIABUS_CHROMIUM";

/** It can reach nothing but loopback. `microphone` is a WAV file that it hears as one. */
export function launchChromium({ microphone }: { microphone?: string } = {}) {
  if (!chromiumPath) throw new Error(`This ${noChromium}.`);
  const quiet = ["background-networking", "component-update", "sync", "quic", "gpu"].map((name) => `--disable-${name}`);
  const hearing = microphone
    ? [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        `--use-file-for-fake-audio-capture=${microphone}%noloop`,
      ]
    : [];
  return chromium.launch({
    executablePath: chromiumPath,
    args: [...quiet, "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", ...hearing],
  });
}

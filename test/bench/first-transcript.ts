// From the start of a command to its transcript, with an instant vendor, beside OpenClaw. It needs Linux's /proc.
import { execFile } from "node:child_process";
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { cacheDirectory } from "@mediabus/toolchain/cache";
import { installOnce } from "@mediabus/toolchain/install-once";
import { packagePath } from "@mediabus/toolchain/package-path";
import { run } from "@mediabus/toolchain/run";
import { vendorText } from "../support/vendor-replies.ts";
import { startVendorServer } from "../support/vendor-server.ts";
import { median, printTable, sum, timed } from "./report.ts";

const peer = "openclaw@2026.9.6";
const rounds = 9;

const install = ({ directory }) => run("npm", ["install", "--prefix", directory, "--ignore-scripts", peer]);
const peerFolder = await installOnce({ name: peer.replace("@", "-"), title: "OpenClaw", install }, console.error);

await using vendor = await startVendorServer();
using home = mkdtempDisposableSync(join(tmpdir(), "mediabus-bench-"));
const note = packagePath("packages/cli/sample/voice-note.ogg");

function configFile(name, media, rest = {}) {
  const entry = { provider: "openai", model: "gpt-4o-transcribe", capabilities: ["audio"], baseUrl: vendor.url };
  writeFileSync(join(home.path, name), JSON.stringify({ tools: { media: { models: [entry], ...media } }, ...rest }));
  return join(home.path, name);
}
const ownConfig = configFile("mediabus.json", { reuse: false });
const env = {
  PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
  HOME: home.path,
  MEDIABUS_CACHE_DIR: cacheDirectory(),
  OPENAI_API_KEY: "benchmark",
  OPENCLAW_CONFIG_PATH: configFile(
    "openclaw.json",
    {},
    {
      update: { checkOnStart: false },
      models: { providers: { openai: { baseUrl: vendor.url, models: [], request: { allowPrivateNetwork: true } } } },
    },
  ),
};

/** OpenClaw's own command loads far more than it needs for this, so the comparison is with its library call alone. */
const peerScript = `
  import { readFileSync } from "node:fs";
  import { enableCompileCache } from "node:module";
  enableCompileCache("compile-cache");
  const { transcribeAudioFile } = await import(process.argv[1]);
  const cfg = JSON.parse(readFileSync(process.env.OPENCLAW_CONFIG_PATH));
  console.log((await transcribeAudioFile({ filePath: process.argv[2], cfg, agentDir: "agent" })).text);
  process.exit();`;
const peerModule = join(peerFolder, "node_modules/openclaw/dist/plugin-sdk/media-understanding-runtime.js");

const commands = {
  OpenClaw: ["--input-type=module", "--eval", peerScript, peerModule, note],
  mediabus: [packagePath("packages/local/src/launcher/mediabus.js"), "understand", "--config", ownConfig, note],
};

/** The resident memory of a process and all that it has started. */
function treeMebibytes(pid) {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
    return (
      /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024 + sum(children.map(treeMebibytes))
    );
  } catch {
    return 0;
  }
}

async function transcribe(args) {
  const running = promisify(execFile)(process.execPath, args, { env, cwd: home.path });
  let mebibytes = 0;
  using _sampling = setInterval(() => {
    mebibytes = Math.max(mebibytes, treeMebibytes(running.child.pid));
  }, 5);
  // Until the words are printed: a command may linger after that.
  const printed = new Promise((resolve) => {
    running.child.stdout.on("data", (text) => text.includes(vendorText.transcript) && resolve());
  });
  const ms = await timed(() => Promise.race([printed, running]));
  const { stdout, stderr } = await running;
  if (!stdout.includes(vendorText.transcript)) throw new Error(`There was no transcript:\n${stdout}${stderr}`);
  return { ms, mebibytes };
}

const samples = { OpenClaw: [], mediabus: [] };
// The first round fills each program's compile cache, and is left out.
for (let round = 0; round <= rounds; round++) {
  for (const [name, args] of Object.entries(commands)) samples[name].push(await transcribe(args));
}
const typical = (name, key) => median(samples[name].slice(1).map((sample) => sample[key]));
printTable(
  [`Median of ${rounds} runs`, "To the transcript (ms)", "Speed", "Peak memory, all processes (MiB)", "Share"],
  Object.keys(commands).map((name) => [
    name,
    Math.round(typical(name, "ms")),
    `${(typical("OpenClaw", "ms") / typical(name, "ms")).toFixed(1)}x`,
    Math.round(typical(name, "mebibytes")),
    (typical(name, "mebibytes") / typical("OpenClaw", "mebibytes")).toFixed(2),
  ]),
);

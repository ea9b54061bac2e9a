// 200 and then 2,000 mixed uploads, while the vendor fails a fifth of its calls, goes down and limits its rate, and
// workers are killed. It needs Linux's /proc.
import { hash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { speech } from "../faults/messages.ts";
import { fixture } from "../support/fixtures.ts";
import { startTestStack } from "../support/stack.ts";
import { vendorError } from "../support/vendor-replies.ts";
import { startVendorServer } from "../support/vendor-server.ts";
import { printTable, sum, timed } from "./report.ts";

const inFlight = 40;
const callsPerKill = 60;
/** In turn an outage and a rate limit, of three seconds each. */
const answersPerTrouble = 90;
const troubleMs = 3000;

const [wav, ogg, photo, video] = [
  await speech(3),
  ...(await Promise.all(
    ["voice.ogg", "photo.jpg", "video.mp4"].map(async (name) => readFileSync(await fixture(name))),
  )),
];
const manifest = JSON.stringify({ MediaPaths: ["attachments/photo", "attachments/note"] });
const long = await speech(20);
const mix = [...Array(11).fill(wav), long, ogg, ogg, ogg, photo, photo, video, manifest, "not media"];
const workers = ["audio-worker", "image-worker", "video-worker"];

/** A process or a file may go while it is being looked at. */
function orZero(read) {
  try {
    return read();
  } catch {
    return 0;
  }
}
const peakMebibytes = (pid) =>
  orZero(() => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024);

function scratchKibibytes(directory) {
  const scratches = readdirSync(directory).filter((name) => name.startsWith("mediabus-scratch-"));
  const sizeOf = (folder) =>
    sum(readdirSync(folder, { recursive: true }).map((file) => statSync(join(folder, file)).size));
  return sum(scratches.map((name) => orZero(() => sizeOf(join(directory, name))))) / 1024;
}

/** A transcript names the sound that was sent, so a part that is lost, doubled or another's changes the text. */
async function answerTo(request) {
  if (!request.path.endsWith("/transcriptions")) return;
  return { json: { text: hash("sha256", await (await request.form()).get("file").bytes()).slice(0, 8) } };
}

async function load(uploads) {
  let [calls, answered, kills, memory, scratch] = [0, 0, 0, 0, 0];
  let trouble = { until: 0, count: 0 };
  let isCalm = true;
  await using vendor = await startVendorServer(async (request) => {
    vendor.requests.length = 0;
    if (isCalm) return answerTo(request);
    if (Date.now() < trouble.until) {
      calls++;
      const retryAfter = String(Math.ceil((trouble.until - Date.now()) / 1000));
      return trouble.count % 2
        ? vendorError(503, "Down")
        : { ...vendorError(429, "Slow down"), headers: { "retry-after": retryAfter } };
    }
    // The golden ratio spreads the failures evenly, yet lets a retry fail too.
    if ((++calls * calls * 0.618_033_988_75) % 1 < 0.2) return vendorError(503, "Overloaded");
    if (++answered % answersPerTrouble === 0) trouble = { until: Date.now() + troubleMs, count: trouble.count + 1 };
    if (answered % callsPerKill > 0) return answerTo(request);
    // In mid-job, with an answer on its way. The oldest is spared, so that it lives on to show any leak.
    for (const pid of stack.processes("audio-worker").slice(1)) kills += Number(process.kill(pid, "SIGKILL"));
    return answerTo(request);
  });
  const chain = (provider) => ({ models: ["a", "b"].map((model) => ({ provider, model, baseUrl: vendor.url })) });
  const audio = { ...chain("openai"), localFallback: false, maxSeconds: 8 };
  const image = { ...chain("openai"), localFallback: false };
  const config = { tools: { media: { reuse: false, audio, image, video: { ...chain("google"), fallback: false } } } };
  await using stack = await startTestStack({ config, leaseSeconds: 3, workerConcurrency: 4 });
  await Promise.all([stack.upload("attachments/photo", photo), stack.upload("attachments/note", wav)]);

  const textsOf = ({ attachments }) => attachments.map(({ text }) => text);
  const send = (name, body) => stack.upload(`${body === manifest ? "messages" : "uploads"}/${name}`, body);
  const bodyOf = (number) => mix[(number * 7) % mix.length];
  const whole = new Map();
  for (const body of new Set(mix)) {
    await send(`calm-${whole.size}`, body);
    whole.set(body, textsOf((await stack.nextEvent()).detail));
  }
  stack.events.length = 0;
  isCalm = false;

  const ended = () => new Set(stack.events.map(({ detail }) => detail.input.key)).size;
  const watching = setInterval(() => {
    memory = Math.max(memory, ...[...workers, "ingest", "outbox"].flatMap(stack.processes).map(peakMebibytes));
    scratch = Math.max(scratch, scratchKibibytes(stack.directory));
  }, 250);
  const startedAt = performance.now();
  let mostMs = 0;
  const ms = await timed(async () => {
    for (let sent = 0; sent < uploads; sent++) {
      await stack.waitFor("room for an upload", () => sent - stack.events.length < inFlight, { timeoutMs: 420_000 });
      await send(sent, bodyOf(sent));
    }
    await stack.waitFor("most events", () => ended() >= 0.95 * uploads, { timeoutMs: 420_000 });
    mostMs = performance.now() - startedAt;
    await stack.waitFor("every event", () => ended() === uploads, { timeoutMs: 420_000 }).catch(console.error);
  });
  clearInterval(watching);

  const details = new Map(stack.events.map(({ detail }) => [JSON.stringify(detail), detail]));
  const attempts = [...details.values()].flatMap(({ attachments }) => attachments.flatMap(({ attempts }) => attempts));
  const used = attempts.filter(({ outcome, model }) => outcome === "ok" && /^(openai|google)\//.test(model)).length;
  const [lost, differing] = [uploads - ended(), details.size - ended()];
  const results = [...details.values()].flatMap(({ input, attachments }) =>
    attachments.map((result) => ({
      ...result,
      isWhole: result.text === whole.get(bodyOf(input.key.split("/")[1]))[result.index],
    })),
  );
  const wanting = results.filter(({ isWhole }) => !isWhole);
  const silent = wanting.filter(({ outcome, partial }) => outcome === "ok" && !partial).length;
  for (const { message, warnings } of wanting) console.log(`Not whole, of ${uploads}: ${message ?? warnings}\n`);
  if (lost || differing || silent) process.exitCode = 1;
  return {
    Uploads: uploads,
    "Workers killed": kills,
    "Outages and rate limits": trouble.count,
    "Vendor calls": calls,
    "of which failed": calls - answered,
    "Answers paid for twice": answered - used,
    "Messages lost": lost,
    "Attachments unread or partial": wanting.length - silent,
    "Attachments ok but not whole": silent,
    "Events that differ on repeat": differing,
    "Largest handler process (MiB)": Math.round(memory),
    "Most scratch in use (KiB)": Math.round(scratch),
    "Scratch left (KiB)": Math.round(scratchKibibytes(stack.directory)),
    "Time until 95% had ended (s)": +(mostMs / 1000).toFixed(1),
    "Time until all had (s)": +(ms / 1000).toFixed(1),
  };
}

const [small, large] = [await load(200), await load(2000)];
printTable(
  ["", "Small", "Large", "Ratio"],
  Object.keys(small).map((name) => [
    name,
    small[name],
    large[name],
    small[name] ? (large[name] / small[name]).toFixed(1) : "",
  ]),
);

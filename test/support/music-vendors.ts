import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { fixture } from "./fixtures.ts";
import { answerAsCloud, answerAsFal } from "./music-queues.ts";
import { vendorError } from "./vendor-replies.ts";
import { startVendorServer, type VendorReply, type VendorRequest } from "./vendor-server.ts";

export const musicKeys = { GEMINI_API_KEY: "planted-gemini-key", MINIMAX_API_KEY: "planted-minimax-key" };

/** Node settings and a graph in API format, as `plugins.entries.comfy.config.music` takes them. */
export const comfyMusic = {
  promptNodeId: "1",
  seedNodeId: "2",
  inputImageNodeId: "3",
  outputNodeId: "9",
  pollIntervalMs: 1000,
  workflow: {
    1: { class_type: "CLIPTextEncode", inputs: { text: "" } },
    2: { class_type: "KSampler", inputs: { seed: 0, positive: ["1", 0] } },
    3: { class_type: "LoadImage", inputs: { image: "default.png" } },
    9: { class_type: "SaveAudio", inputs: { audio: ["2", 0] } },
  },
};

/** As ACE-Step 1.5 has it: the lyrics beside the prompt, and the length in two nodes. */
export const aceStepMusic = {
  promptInputName: "tags",
  lyricsNodeId: 1,
  durationNodeId: [1, 4],
  workflow: {
    ...comfyMusic.workflow,
    1: { class_type: "TextEncodeAceStepAudio1.5", inputs: { tags: "", lyrics: "The workflow's own", duration: 120 } },
    4: { class_type: "EmptyAceStep1.5LatentAudio", inputs: { seconds: 120 } },
  },
};

export const lyriaReply = (...parts: object[]) => ({
  json: { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] },
});
export const lyriaAudio = (bytes: Buffer) => ({
  inlineData: { mimeType: "audio/mpeg", data: bytes.toString("base64") },
});
export const minimaxReply = (audio: string) => ({
  json: { data: { status: 2, audio }, base_resp: { status_code: 0 } },
});
export const minimaxError = (status_code: number, status = 200) => ({
  status,
  json: { data: null, base_resp: { status_code, status_msg: "refused" } },
});

const faults: Record<string, VendorReply> = {
  down: vendorError(500, "Internal error"),
  hang: { fault: "hang" },
  silent: lyriaReply({ text: "No music today." }),
};

/** Server-sent events, with the comment that OpenRouter keeps a connection alive with. */
export const streamOf = (...events: (object | string)[]) => ({
  headers: { "content-type": "text/event-stream" },
  body: [
    ": PROCESSING",
    ...events.map((data) => `data: ${typeof data === "string" ? data : JSON.stringify(data)}`),
    "",
  ].join("\n\n"),
});

const blockingVendors = [
  {
    id: "google",
    pays: ({ path }) => path.endsWith(":generateContent"),
    reply: (track) => lyriaReply({ text: "[Verse] La la" }, lyriaAudio(track)),
  },
  {
    id: "minimax",
    pays: ({ path }) => path.endsWith("/music_generation"),
    reply: (track) => minimaxReply(track.toString("hex")),
  },
  { id: "elevenlabs", pays: ({ path }) => path.endsWith("/v1/music"), reply: (body) => ({ body }) },
  {
    id: "openrouter",
    pays: ({ path, json }) => path.endsWith("/chat/completions") && json().modalities,
    reply: (track) => streamOf({ choices: [{ delta: { audio: { data: track.toString("base64") } } }] }, "[DONE]"),
  },
];

const queues = [
  { id: "comfy", route: /^\/prompt$/, idField: "prompt_id" },
  { id: "comfy", route: /^\/api\/v2\/jobs$/, idField: "id" },
  { id: "fal", route: /^\/fal-ai\//, idField: "request_id" },
];

export type MusicVendors = Awaited<ReturnType<typeof startMusicVendors>>;

/**
 * Every music vendor on loopback. Words in the prompt say how each behaves, so that tests can share them:
 * `google:down`, `minimax:hang`, `google:silent`, and for a job `comfy:running`, `comfy:pending` or `comfy:error`.
 * `google:broken` and `comfy:broken` give a track that cannot be played, the second between two good ones.
 */
export async function startMusicVendors() {
  const [mp3, flac] = await Promise.all([fixture("voice.mp3").then(readFile), fixture("voice.flac").then(readFile)]);
  /** The state of each job, which a test may change. */
  const jobs = new Map<string, string>();
  const held = new Map<string, Promise<void>>();
  const paid: { vendor: string; request: VendorRequest }[] = [];

  const broken = Buffer.concat([mp3.subarray(0, 48), Buffer.alloc(5000)]);
  /** What a link to the latest job's track gives. */
  let linked = mp3;
  const graphs = new Set<string>();
  const cloudGraphs = new Map<string, object>();

  function isCachedAndSilent({ prompt, client_id }) {
    const isCached = graphs.has(JSON.stringify(prompt));
    graphs.add(JSON.stringify(prompt));
    return isCached && !client_id;
  }

  async function pay(vendor: string, request: VendorRequest) {
    paid.push({ vendor, request });
    for (const [prompt, release] of held) if (request.body.includes(prompt)) await release;
    return new RegExp(`${vendor}:(\\w+)`).exec(request.body.toString())?.[1];
  }

  const server = await startVendorServer(async (request) => {
    const { path } = request;
    const blocking = blockingVendors.find(({ pays }) => pays(request));
    if (blocking) {
      const fault = await pay(blocking.id, request);
      return faults[fault] ?? blocking.reply(fault === "broken" ? broken : mp3);
    }
    const queue = request.method === "POST" && queues.find(({ route }) => route.test(path));
    if (queue) {
      const { prompt_id: id = randomUUID() } = request.json();
      // ComfyUI checks a graph before it queues it, and goes on whether or not the caller is still there.
      const state = (await pay(queue.id, request)) ?? "success";
      if (path === "/api/v2/jobs") cloudGraphs.set(id, request.json().workflow);
      linked = state === "broken" ? broken : mp3;
      jobs.set(id, state === "broken" && path !== "/prompt" ? "success" : state);
      if (path === "/prompt" && isCachedAndSilent(request.json())) jobs.set(id, "cached");
      return { json: { [queue.idField]: id, number: 0, node_errors: {} } };
    }
    if (path.startsWith("/api/jobs"))
      return { json: { jobs: [...cloudGraphs.keys()].reverse().map((id) => ({ id })) } };
    if (path.endsWith("/workflow")) return { json: { format: "api", workflow: cloudGraphs.get(path.split("/")[4]) } };
    if (path === "/files/track") return { body: linked };
    return answerAsFal(request, jobs) ?? answerAsCloud(request, jobs) ?? answerAsComfy(request, jobs, flac);
  });

  const paidFor = (prompt: string) => paid.filter(({ request }) => request.body.includes(prompt));
  return {
    ...server,
    mp3,
    flac,
    jobs,
    paidFor,
    /** The vendors that were sent a paid request for this prompt, in order. */
    payees: (prompt: string) => paidFor(prompt).map(({ vendor }) => vendor),
    jobOf: (prompt: string) =>
      paidFor(prompt)
        .find(({ vendor }) => vendor === "comfy")
        ?.request.json().prompt_id,
    /** Holds back the replies to this prompt's paid requests, until the function that it gives is called. */
    hold(prompt: string) {
      const { promise, resolve } = Promise.withResolvers<void>();
      held.set(prompt, promise);
      return resolve;
    },
    configFor: (id: string) => ({
      models: { providers: { [id]: { baseUrl: server.url } } },
      tools: { media: { urls: { allowHosts: ["127.0.0.1"] } } },
    }),
    /** A config file that points Google, MiniMax and ComfyUI here. */
    config: (defaults: object = {}, music: object = {}) => ({
      agents: { defaults },
      models: { providers: { google: { baseUrl: server.url }, minimax: { baseUrl: server.url } } },
      plugins: { entries: { comfy: { config: { baseUrl: server.url, music: { ...comfyMusic, ...music } } } } },
      tools: { media: { urls: { allowHosts: ["127.0.0.1"] } } },
    }),
  };
}

function answerAsComfy(request: VendorRequest, jobs: Map<string, string>, flac: Buffer): VendorReply | undefined {
  const { path, method } = request;
  const inState = (wanted: string) => [...jobs].filter(([, state]) => state === wanted).map(([id]) => [0, id, {}]);
  if (path === "/upload/image") return { json: { name: "renamed.png", subfolder: "", type: "input" } };
  if (path === "/view") return { body: request.query.filename === "broken.flac" ? flac.subarray(0, 60) : flac };
  if (path === "/queue" && method === "GET") {
    return { json: { queue_running: inState("running"), queue_pending: inState("pending") } };
  }
  if (path === "/queue") {
    for (const id of request.json().delete) if (jobs.get(id) === "pending") jobs.delete(id);
    return {};
  }
  if (path === "/interrupt") {
    const { prompt_id } = request.json();
    for (const [, id] of inState("running")) if (id === (prompt_id ?? id)) jobs.set(`${id}`, "interrupted");
    return {};
  }
  const id = /^\/history\/(.+)/.exec(path)?.[1];
  return id ? { json: { [id]: histories[jobs.get(id)] } } : undefined;
}

const failedWith = (name: string, data: object) => ({
  status: {
    status_str: "error",
    completed: false,
    messages: [
      ["execution_start", {}],
      [name, data],
    ],
  },
  outputs: {},
});
const histories = {
  success: {
    status: { status_str: "success", completed: true, messages: [] },
    outputs: { 9: { audio: [{ filename: "ComfyUI_00001_.flac", subfolder: "audio", type: "output" }] } },
  },
  cached: { status: { status_str: "success", completed: true, messages: [] }, outputs: {} },
  broken: {
    status: { status_str: "success", completed: true, messages: [] },
    outputs: { 9: { audio: ["a.flac", "broken.flac", "c.flac"].map((filename) => ({ filename, type: "output" })) } },
  },
  error: failedWith("execution_error", { node_id: "2", node_type: "KSampler", exception_message: "Out of memory\n" }),
  interrupted: failedWith("execution_interrupted", { node_id: "2" }),
};

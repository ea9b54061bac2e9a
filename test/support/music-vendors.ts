import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { fixture } from "./fixtures.ts";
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

export type MusicVendors = Awaited<ReturnType<typeof startMusicVendors>>;

/**
 * Google, MiniMax and a ComfyUI on loopback. Words in the prompt say how each behaves, so that tests can share them:
 * `google:down`, `minimax:hang`, `google:silent`, and for a job `comfy:running`, `comfy:pending` or `comfy:error`.
 * `google:broken` and `comfy:broken` give a track that cannot be played, the second between two good ones.
 */
export async function startMusicVendors() {
  const [mp3, flac] = await Promise.all([fixture("voice.mp3").then(readFile), fixture("voice.flac").then(readFile)]);
  /** The state of each ComfyUI job, which a test may change. */
  const jobs = new Map<string, string>();
  const held = new Map<string, Promise<void>>();
  const paid: { vendor: string; request: VendorRequest }[] = [];

  async function pay(vendor: string, request: VendorRequest) {
    paid.push({ vendor, request });
    for (const [prompt, release] of held) if (request.body.includes(prompt)) await release;
    return new RegExp(`${vendor}:(\\w+)`).exec(request.body.toString())?.[1];
  }

  const server = await startVendorServer(async (request) => {
    const { path } = request;
    if (path.endsWith(":generateContent")) {
      const fault = await pay("google", request);
      const track = fault === "broken" ? Buffer.concat([mp3.subarray(0, 48), Buffer.alloc(5000)]) : mp3;
      return faults[fault] ?? lyriaReply({ text: "[Verse] La la" }, lyriaAudio(track));
    }
    if (path.endsWith("/music_generation")) {
      return faults[await pay("minimax", request)] ?? minimaxReply(mp3.toString("hex"));
    }
    if (path !== "/prompt") return answerAsComfy(request, jobs, flac);
    const { prompt_id = randomUUID() } = request.json();
    // ComfyUI checks a graph before it queues it, and goes on whether or not the caller is still there.
    jobs.set(prompt_id, (await pay("comfy", request)) ?? "success");
    return { json: { prompt_id, number: 0, node_errors: {} } };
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
    /** A config file that points every music provider here. */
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
  broken: {
    status: { status_str: "success", completed: true, messages: [] },
    outputs: { 9: { audio: ["a.flac", "broken.flac", "c.flac"].map((filename) => ({ filename, type: "output" })) } },
  },
  error: failedWith("execution_error", { node_id: "2", node_type: "KSampler", exception_message: "Out of memory\n" }),
  interrupted: failedWith("execution_interrupted", { node_id: "2" }),
};

import { randomInt } from "node:crypto";
import { Failure, orFailure } from "@mediabus/core/failure";
import type { Audio, MusicAdapter, Order } from "@mediabus/core/music/ports";
import { inputsOf, Workflow, type WorkflowSettings } from "@mediabus/providers/vendors/comfy/workflow";
import { excerpt, secretsOf } from "../../http/scrub.ts";
import { audioOf, type Connection, maxTrackReplyBytes } from "../../music-adapter.ts";
import { comfyCloud } from "./cloud.ts";
import { ownServer } from "./own-server.ts";
import { settingsIn } from "./plugin.ts";
import type { AudioOutput, Send } from "./server.ts";

/** Runs the configured workflow on a ComfyUI server or on Comfy Cloud. */
export function comfyUi({ http, key, config, headers: configured }: Connection, maxTracks: number): MusicAdapter {
  const comfy = settingsIn(config);
  if (!comfy) throw new Error("ComfyUI was chosen with no workflow");
  const isCloud = comfy.mode === "cloud";
  const headers = { ...(isCloud && key && { authorization: `Bearer ${key}` }), ...configured };
  const base = comfy.baseUrl.replace(/\/api(\/v2)?$/, "") + (isCloud ? "/api" : "");
  const send: Send = (route, request) =>
    http.send({ ...request, url: base + route, headers: { ...headers, ...request.headers } });
  const server = isCloud ? comfyCloud(send, key, Workflow.parse(comfy.workflow)) : ownServer(send);
  return {
    async submit(order, signal, cancel) {
      const [file] = order.images;
      const name = `mediabus-${order.id}.${file?.contentType.replace("image/", "")}`;
      const image = file && (await server.upload({ ...file, name }, AbortSignal.any([signal, cancel])));
      return { job: await server.queue(fillWorkflow(comfy, order, image), order.id, signal) };
    },
    jobs: {
      find: server.find,
      stop: server.stop,
      async poll(job, signal) {
        const run = await server.read(job, signal);
        if (!run) return undefined;
        if ("fault" in run) throw new Failure("crashed", excerpt(run.fault, [key ?? "", ...secretsOf(base, headers)]));
        const wanted = tracksAmong(run.outputs, comfy.outputNodeId).slice(0, maxTracks);
        return { tracks: await downloadTracks(wanted, send, signal) };
      },
    },
  };
}

/** Any other input that the order has nothing for keeps the workflow's own value. */
function fillWorkflow(comfy: WorkflowSettings, order: Order, inputImage: unknown): Workflow {
  const workflow = Workflow.parse(comfy.workflow);
  const values = {
    prompt: order.prompt,
    // The workflow's own belong to another song.
    lyrics: (!order.instrumental && order.lyrics) || "",
    duration: order.durationSeconds,
    // A fresh seed makes a new track of an old prompt, where ComfyUI would answer from its cache.
    seed: randomInt(2 ** 31),
    inputImage,
  };
  for (const { role, nodeId, input } of inputsOf(comfy, workflow)) {
    const node = workflow[nodeId];
    if (node && values[role] !== undefined) node.inputs[input] = values[role];
  }
  return workflow;
}

function tracksAmong(outputs: AudioOutput[], outputNodeId: string | undefined): AudioOutput[] {
  const named = outputs.filter(({ nodeId }) => nodeId === (outputNodeId ?? nodeId));
  // A preview node beside a save node holds the same music again.
  const saved = named.filter(({ isPreview }) => !isPreview);
  return saved.length > 0 ? saved : named;
}

/** One track that cannot be played fails them all, since a task cannot say that it is partial. */
async function downloadTracks(wanted: AudioOutput[], send: Send, signal: AbortSignal): Promise<Audio[]> {
  if (wanted.length === 0) {
    throw new Failure(
      "empty",
      "The workflow gave no audio. End it in a node such as SaveAudio, and check outputNodeId.",
    );
  }
  const tracks: Audio[] = [];
  for (const { route } of wanted) {
    const maxReplyBytes = tracks.reduce((left, { bytes }) => left - bytes.length, 2 * maxTrackReplyBytes);
    const reply = await send(route, { signal, maxReplyBytes });
    const track = await orFailure(audioOf(reply.bytes));
    if (track instanceof Failure) {
      const place = wanted.length > 1 ? `Track ${tracks.length + 1} of ${wanted.length}: ` : "";
      throw new Failure(track.reason, place + track.message);
    }
    tracks.push(track);
  }
  return tracks;
}

import { randomInt } from "node:crypto";
import type { Comfy } from "@mediabus/core/config";
import { Failure, orFailure } from "@mediabus/core/failure";
import type { Audio, MusicAdapter, Order } from "@mediabus/core/music/ports";
import { Workflow } from "@mediabus/core/music/workflow";
import * as z from "zod";
import { extra } from "../../answers.ts";
import { jsonBody, multipartBody } from "../../http/body.ts";
import { parseReply } from "../../http/reply.ts";
import { excerpt, secretsOf } from "../../http/scrub.ts";
import { audioOf, type Connection, maxTrackReplyBytes, paidRequest } from "../../music-adapter.ts";
import { cloudJobs, localJobs, type Send } from "./jobs.ts";
import { judgeCloudSubmission, judgeSubmission, type OutputFile, type Outputs } from "./replies.ts";

const Uploaded = z.object({ name: z.string(), subfolder: extra(z.string()) });
const Queued = z.object({ prompt_id: z.string().regex(/^[\w-]{1,100}$/) });

/** Runs the configured workflow on a ComfyUI server or on Comfy Cloud. */
export function comfyUi({ http, key, config }: Connection, maxTracks: number): MusicAdapter {
  const { comfy } = config.music;
  if (!comfy) throw new Error("ComfyUI was chosen with no workflow");
  const isCloud = comfy.mode === "cloud";
  const headers = { ...(isCloud && key && { "x-api-key": key }), ...comfy.headers };
  const base = comfy.baseUrl.replace(/\/api$/, "") + (isCloud ? "/api" : "");
  const send: Send = (route, request) => http.send({ url: base + route, headers, ...request });
  const jobs = isCloud ? cloudJobs(send) : localJobs(send);
  return {
    async submit(order, signal, cancel) {
      const image = await uploadImage(order, send, AbortSignal.any([signal, cancel]));
      const prompt = fillWorkflow(comfy, order.prompt, image);
      // Partner nodes bill the key in `extra_data`. Only a server of one's own is known to take our id.
      const body = jsonBody({
        prompt,
        ...(isCloud ? { extra_data: { api_key_comfy_org: key } } : { prompt_id: order.id }),
      });
      const judge = isCloud ? judgeCloudSubmission : judgeSubmission;
      const reply = await send("/prompt", { body, signal, judge, ...paidRequest });
      return { job: parseReply(Queued, reply).prompt_id };
    },
    jobs: {
      stop: jobs.stop,
      async poll(job, signal) {
        const run = await jobs.read(job, signal);
        if (!run) return undefined;
        if ("fault" in run) throw new Failure("crashed", excerpt(run.fault, secretsOf(base, headers)));
        return {
          tracks: await downloadTracks(filesIn(run.outputs, comfy.outputNodeId).slice(0, maxTracks), send, signal),
        };
      },
    },
  };
}

/** A fresh seed makes a new track of an old prompt, where ComfyUI would answer from its cache. */
function fillWorkflow(comfy: Comfy, prompt: string, image: string | undefined): Workflow {
  const workflow = Workflow.parse(comfy.workflow);
  const values = [
    [comfy.promptNodeId, comfy.promptInputName, prompt],
    [comfy.seedNodeId, comfy.seedInputName, randomInt(2 ** 31)],
    [comfy.inputImageNodeId, comfy.inputImageInputName, image],
  ] as const;
  for (const [nodeId, input, value] of values) {
    const node = nodeId === undefined ? undefined : workflow[nodeId];
    if (node && value !== undefined) node.inputs[input] = value;
  }
  return workflow;
}

async function uploadImage(
  { id, images: [image] }: Order,
  send: Send,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (!image) return undefined;
  const name = `mediabus-${id}.${image.contentType.replace("image/", "")}`;
  const body = multipartBody({ image: { ...image, name }, type: "input" });
  const stored = parseReply(Uploaded, await send("/upload/image", { body, signal }));
  return stored.subfolder ? `${stored.subfolder}/${stored.name}` : stored.name;
}

function filesIn(outputs: Outputs, nodeId: string | undefined): OutputFile[] {
  const files = Object.entries(outputs).flatMap(([id, { audio = [] }]) => (id === (nodeId ?? id) ? audio : []));
  // A preview node beside a save node holds the same music again.
  const saved = files.filter(({ type }) => type === "output");
  return saved.length > 0 ? saved : files;
}

async function downloadTracks(wanted: OutputFile[], send: Send, signal: AbortSignal): Promise<Audio[]> {
  if (wanted.length === 0) {
    throw new Failure(
      "empty",
      "The workflow gave no audio. End it in a node such as SaveAudio, and check outputNodeId.",
    );
  }
  const tracks: Audio[] = [];
  for (const file of wanted) {
    const maxReplyBytes = tracks.reduce((left, { bytes }) => left - bytes.length, 2 * maxTrackReplyBytes);
    const reply = await send(`/view?${new URLSearchParams(file)}`, { signal, maxReplyBytes });
    const track = await orFailure(audioOf(reply.bytes));
    if (track instanceof Failure) {
      const place = wanted.length > 1 ? `Track ${tracks.length + 1} of ${wanted.length}: ` : "";
      throw new Failure(track.reason, place + track.message);
    }
    tracks.push(track);
  }
  return tracks;
}

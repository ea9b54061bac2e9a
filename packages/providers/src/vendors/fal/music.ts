import { Failure } from "@mediabus/core/failure";
import type { MusicAdapter } from "@mediabus/core/music/ports";
import * as z from "zod";
import { extra } from "../../answers.ts";
import { jsonBody } from "../../http/body.ts";
import { HttpFailure } from "../../http/client.ts";
import { faultOf, type ReplyFault } from "../../http/faults.ts";
import { parseReply, type Reply } from "../../http/reply.ts";
import type { HttpRequest } from "../../http/request.ts";
import { excerpt, secretsOf } from "../../http/scrub.ts";
import { audioOf, type Connection, JobId, orNotFound, paidRequest } from "../../music-adapter.ts";
import { modelNamed } from "./models.ts";

const Queued = z.object({ request_id: JobId });
const Status = z.object({ status: z.string(), error: extra(z.string()), error_type: extra(z.string()) });
const AudioFile = extra(z.object({ url: z.string() }));
const Result = z.object({ audio: AudioFile, audio_file: AudioFile, lyrics: extra(z.string()) });
const Problems = z.object({
  detail: z.array(z.object({ msg: z.string(), loc: z.array(z.union([z.string(), z.number()])).catch([]) })),
});

/** A model on fal, through its queue. */
export function falMusic({ http, baseUrl, model, key, headers: configured, download }: Connection): MusicAdapter {
  // The id becomes a path, beside the key.
  if (!/^[\w-]+(\/\w[\w.-]*)+$/.test(model)) {
    throw new Failure("badRequest", "This is no id of a model on fal. Write one such as fal/fal-ai/ace-step.");
  }
  const headers = { ...(key && { authorization: `Key ${key}` }), ...configured };
  const send = (path: string, request: Omit<HttpRequest, "url">): Promise<Reply> =>
    http.send({ url: `${baseUrl}/${path}`, headers, judge, ...request });
  // As in fal's own client, and not from the links in its reply, so that the key goes to no other host.
  const app = model.split("/", /^(workflows|comfy)\//.test(model) ? 3 : 2).join("/");
  return {
    async submit(order, signal) {
      const reply = await send(model, { body: jsonBody(modelNamed(model).inputOf(order)), signal, ...paidRequest });
      return { job: parseReply(Queued, reply).request_id };
    },
    jobs: {
      async poll(job, signal) {
        const reply = await orNotFound(send(`${app}/requests/${job}/status`, { signal }));
        if (!reply) throw new Failure("crashed", "fal does not know the job. It has expired, or never arrived.");
        const { status, error, error_type = "" } = parseReply(Status, reply);
        if (error) {
          const reason = /content_policy/.test(error_type) ? "contentPolicy" : "crashed";
          throw new Failure(reason, `The job failed on fal: ${excerpt(error, secretsOf(baseUrl, headers))}`);
        }
        if (status !== "COMPLETED") return undefined;
        const result = parseReply(Result, await send(`${app}/requests/${job}`, { signal }));
        const file = result.audio ?? result.audio_file;
        if (!file) throw new Failure("empty", "The result held no audio. Choose a model that makes music.");
        return { tracks: [await audioOf(await download(file.url))], lyrics: result.lyrics?.trim() || undefined };
      },
      async stop(job, signal) {
        await send(`${app}/requests/${job}/cancel`, { method: "PUT", signal }).catch((error: unknown) => {
          // It says so of a job that has already ended.
          if (!(error instanceof HttpFailure && error.status === 400)) throw error;
        });
      },
    },
  };
}

function judge(reply: Reply): ReplyFault | undefined {
  if (reply.status < 400) return undefined;
  const fault = faultOf(reply);
  if (reply.status === 403 && /balance/i.test(fault.explanation ?? "")) return { ...fault, reason: "quota" };
  // Each problem also repeats the whole input, which would crowd out its cause.
  const problems = Problems.safeParse(reply.json).data?.detail.map(({ loc, msg }) => `${loc.join(".")}: ${msg}`);
  return problems ? { ...fault, explanation: problems.join("; ") } : fault;
}

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { HttpError, PresignedUpload } from "@mediabus/core/http/shapes";
import * as z from "zod";
import type { HostFile } from "./host.ts";

const Settings = z.object({
  url: z.url({ protocol: /^https?$/ }).default("http://127.0.0.1:8780"),
  // Anything else would be refused by fetch, in an error that quotes it.
  apiKey: z.string().trim().regex(/^\w*$/).optional(),
});

const tries = 3;
const passingStatuses = [429, 500, 502, 503, 504];

/** Short enough for the proxies that may stand in between. */
export const longPoll = "wait=25";

/** OpenClaw's status line shows a message up to its first colon, so the reason comes first. */
export function failure(reason: string, message: string): Error {
  return new Error(`${reason}: ${message}`);
}

/** The HTTP API, for one piece of work, which `signal` ends. */
export class Server {
  readonly #base: string;
  readonly #authorization: Record<string, string>;
  readonly #signal: AbortSignal;

  constructor(settings: unknown, signal: AbortSignal) {
    const { data } = Settings.safeParse(settings ?? {});
    if (!data) {
      const advice = "Set `url` to the server's address, and `apiKey` to a key if it needs one.";
      throw failure("badConfig", `plugins.entries.mediabus.config is not usable. ${advice}`);
    }
    // The address that OpenAI's clients are given ends in /v1.
    this.#base = data.url.replace(/(\/v1)?\/*$/, "");
    this.#authorization = data.apiKey ? { authorization: `Bearer ${data.apiKey}` } : {};
    this.#signal = signal;
  }

  get<Answer>(path: string, answer: z.ZodType<Answer>): Promise<Answer> {
    return this.#call(path, { headers: this.#authorization }, answer);
  }

  /** Its tries share an idempotency key, so a lost answer starts nothing twice. */
  post<Answer>(path: string, content: object, answer: z.ZodType<Answer>): Promise<Answer> {
    const headers = { ...this.#authorization, "content-type": "application/json", "idempotency-key": randomUUID() };
    return this.#call(path, { method: "POST", headers, body: JSON.stringify(content) }, answer);
  }

  /** Gives the `uri` to name the file by. A link may lead to another host, so it never gets the key. */
  async upload({ buffer, fileName }: HostFile): Promise<string> {
    const order = { filename: fileName, bytes: buffer.length };
    const { uri, url, method, headers } = await this.post("/v1/uploads", order, PresignedUpload);
    await this.#exchange(url, { method, headers, body: buffer });
    return uri;
  }

  download(link: string): Promise<Buffer> {
    return this.#exchange(link, {});
  }

  async #call<Answer>(path: string, request: RequestInit, answer: z.ZodType<Answer>): Promise<Answer> {
    const { data, success } = answer.safeParse(jsonIn(await this.#exchange(this.#base + path, request)));
    if (!success) throw failure("badResponse", `${new URL(this.#base).origin} does not answer as mediabus does.`);
    return data;
  }

  async #exchange(url: string, request: RequestInit): Promise<Buffer> {
    const signal = this.#signal;
    // The rest of a link is as good as a key.
    const { origin } = new URL(url);
    for (let tried = 1; ; tried++) {
      const reply = await fetch(url, { ...request, signal })
        .then(async (response) => ({ response, body: Buffer.from(await response.arrayBuffer()) }))
        .catch(() => signal.throwIfAborted());
      if (reply?.response.ok) return reply.body;
      if (tried === tries || (reply && !passingStatuses.includes(reply.response.status))) {
        if (!reply) throw failure("unavailable", `${origin} could not be reached. Is the server running?`);
        const told = HttpError.safeParse(jsonIn(reply.body)).data?.error;
        throw failure(told?.code ?? "unavailable", told?.message ?? `${origin} answered ${reply.response.status}.`);
      }
      const askedMs = Number(reply?.response.headers.get("retry-after")) * 1000;
      await sleep(askedMs || 250 * tried ** 2, undefined, { signal });
    }
  }
}

function jsonIn(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}

import { openAsBlob } from "node:fs";
import { basename } from "node:path";
import { expect } from "vitest";
import { fixture } from "../support/fixtures.ts";

type Fields = Record<string, string | File | (string | File)[]>;

export const fileAt = async (path: string, name = basename(path)) => new File([await openAsBlob(path)], name);

export function formOf(fields: Fields) {
  const form = new FormData();
  for (const [name, values] of Object.entries(fields)) for (const value of [values].flat()) form.append(name, value);
  return form;
}

/** A program that calls the API with one key, or with none. */
export function callerOf(url: string, key?: string) {
  async function request(method: string, path: string, sent?: object, headers = {}) {
    const body = sent instanceof FormData ? sent : sent && JSON.stringify(sent);
    const response = await fetch(url + path, {
      method,
      body,
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.startsWith("application/json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }
  /** The body of an answer that must be a success. */
  async function ok(method: string, path: string, sent?: object, headers = {}) {
    const { status, body, text } = await request(method, path, sent, headers);
    expect(status, text).toBeLessThan(300);
    return body;
  }
  const note = async (fields: Fields = {}) => formOf({ file: await fileAt(await fixture("voice.ogg")), ...fields });
  return {
    request,
    ok,
    /** Sends a voice note, and gives its result or, with no wait, its id. */
    send: async (fields: Fields = {}, { wait = 40, headers = {} } = {}) =>
      ok("POST", `/v1/messages?wait=${wait}`, await note(fields), headers),
    transcribe: async (fields: Fields = {}) => request("POST", "/v1/audio/transcriptions", await note(fields)),
    async upload(file: File): Promise<string> {
      const { uri, url, headers } = await ok("POST", "/v1/uploads", { filename: file.name, bytes: file.size });
      expect((await fetch(url, { method: "PUT", headers, body: file })).status).toBe(200);
      return uri;
    },
  };
}

export const refusal = (status: number, code: string, message = /\w/) => ({
  status,
  body: { error: { message: expect.stringMatching(message), type: expect.any(String), code } },
});

import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { scratchFolder } from "../../../test/support/scratch-folder.ts";
import { cachePath } from "./cache.js";
import { streamDownload } from "./download.js";
import { modelCacheName, readModelFile, saveModelFile } from "./hub.ts";

const weights = Buffer.from(Array.from({ length: 1_000 }, (_, index) => index % 251));
const sha256 = createHash("sha256").update(weights).digest("hex");
const repository = { name: "maker/model", revision: "abc", files: { "onnx/weights": sha256 } };
const read = () => readModelFile(repository, "onnx/weights", () => {});

type Answer = (response: ServerResponse, from: number) => void;

const whole: Answer = (response, from) => response.writeHead(from ? 206 : 200).end(weights.subarray(from));
const refusing = (status: number) => (response: ServerResponse) => response.writeHead(status).end();
const stalling: Answer = (response, from) =>
  response.writeHead(from ? 206 : 200).write(weights.subarray(from, from + 100));
const breaking: Answer = (response, from) => {
  stalling(response, from);
  response.socket?.end();
};

/** Gives each answer in turn, and the last from then on. */
async function startHub(...answers: Answer[]) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    const answer = answers[Math.min(requests.push(request), answers.length) - 1];
    answer?.(response, Number(request.headers.range?.match(/\d+/) ?? 0));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  vi.stubEnv("HF_ENDPOINT", url);
  return { url, requests };
}

beforeEach(() => {
  vi.stubEnv("MEDIABUS_MODELS_DIR", scratchFolder());
  vi.stubEnv("MEDIABUS_CACHE_DIR", scratchFolder());
  return () => vi.unstubAllEnvs();
});

describe("a file from the hub", () => {
  it("is asked of HF_ENDPOINT, at its revision", async () => {
    const { requests } = await startHub(whole);
    expect(readFileSync(await saveModelFile(repository, "onnx/weights", scratchFolder(), () => {}))).toEqual(weights);
    expect(requests.map(({ url }) => url)).toEqual(["/maker/model/resolve/abc/onnx/weights"]);
  });

  it("goes on from where it broke, however often, while it gets further", async () => {
    const { requests } = await startHub(...Array(9).fill(breaking), refusing(503), whole);
    expect(await read()).toEqual(weights);
    expect(requests.at(-1)?.headers.range).toBe("bytes=900-");
  });

  it("goes on from where a killed process was, and keeps nothing once it has all", async () => {
    const { requests } = await startHub(stalling, whole);
    const program = `
      const { streamModelFile } = await import(${JSON.stringify(join(import.meta.dirname, "hub.ts"))});
      await streamModelFile(${JSON.stringify(repository)}, "onnx/weights", () => {}).next();
      process.kill(process.pid, "SIGKILL");`;
    await once(spawn(process.execPath, ["-e", program]), "exit");
    expect(await read()).toEqual(weights);
    expect(requests.map(({ headers }) => headers.range)).toEqual([undefined, "bytes=100-"]);
    expect(readdirSync(cachePath("downloads"))).toEqual([]);
  });

  it.each<[string, Buffer, boolean]>([
    ["whole", weights, true],
    ["spoilt", Buffer.alloc(100), false],
    ["spoilt and as long as the file", Buffer.alloc(1_000), false],
  ])("is had by the second try at the latest, if what was kept is %s", async (_, kept, isHadAtOnce) => {
    await startHub((response, from) => (from < weights.length ? whole(response, from) : refusing(416)(response)));
    mkdirSync(cachePath("downloads"));
    writeFileSync(cachePath(`downloads/model-${sha256}`), kept);
    expect(await read().then(Boolean, () => false)).toBe(isHadAtOnce);
    expect(await read()).toEqual(weights);
  });

  it("goes on after a break on a server that knows no ranges", async () => {
    await startHub(breaking, (response) => whole(response, 0));
    expect(await read()).toEqual(weights);
  });

  it("goes on after the server falls silent", async () => {
    const { url } = await startHub(stalling, whole);
    expect(await buffer(streamDownload({ url, sha256, progress: () => {}, stallMs: 200 }))).toEqual(weights);
  });

  it.each<[string, Answer, number]>([
    ["HTTP 404", refusing(404), 1],
    ["HTTP 503", refusing(503), 7],
    ["SHA-256 differs", (response) => response.end("other weights"), 1],
  ])("fails by name on: %s", async (reason, answer, tries) => {
    const { requests } = await startHub(answer);
    await expect(read()).rejects.toThrow(new RegExp(`maker/model.*${reason}`));
    expect(requests).toHaveLength(tries);
  });
});

describe("the user's own copy", () => {
  function keepOwn(content?: string) {
    const folder = join(`${process.env.MEDIABUS_MODELS_DIR}`, "maker/model/onnx");
    mkdirSync(folder, { recursive: true });
    if (content) writeFileSync(join(folder, "weights"), content);
  }

  it("is read unchecked, and the hub is not asked", async () => {
    const { requests } = await startHub(whole);
    keepOwn("fine-tuned");
    expect(`${await read()}`).toBe("fine-tuned");
    expect(requests).toEqual([]);
  });

  it("is never made up with the hub's files", async () => {
    await startHub(whole);
    keepOwn();
    await expect(read()).rejects.toThrow("has no onnx/weights");
  });

  it("has a place of its own in the cache, which changes when it does", () => {
    const names = [modelCacheName("model-1", repository)];
    for (const content of ["first", "the second"]) {
      keepOwn(content);
      names.push(modelCacheName("model-1", repository));
    }
    expect(names[0]).toBe("model-1");
    expect(new Set(names).size).toBe(3);
    expect(modelCacheName("model-1", repository)).toBe(names[2]);
  });
});

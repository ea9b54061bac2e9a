// The built plugin against the real `serve`. `npm run test:openclaw` puts OpenClaw itself in front.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { fixture, generate, marked, moving, voice } from "../support/fixtures.ts";
import { type MusicVendors, musicKeys, startMusicVendors } from "../support/music-vendors.ts";
import { attached, loadPlugin, type Providers, pluginFolder } from "../support/openclaw-plugin.ts";
import type { Serve } from "../support/serve.ts";
import { temporaryServe } from "../support/temporary-serve.ts";
import { vendorError, vendorReplies, vendorText } from "../support/vendor-replies.ts";
import { startVendorServer } from "../support/vendor-server.ts";

const running = new AsyncDisposableStack();
let serve: Serve;
let reader: Awaited<ReturnType<typeof startVendorServer>>;
let composers: MusicVendors;
let settings: { url: string; apiKey: string };
let media: Providers["media"];
let music: Providers["music"];

beforeAll(async () => {
  reader = running.use(await startVendorServer());
  composers = running.use(await startMusicVendors());
  const only = (model) => ({ models: [{ provider: "openai", model, baseUrl: reader.url }], localFallback: false });
  // A video is over this entry's limit, so it is read as frames and sound.
  const video = { models: [{ provider: "google", maxBytes: 1 }] };
  const config = {
    ...composers.config({ musicGenerationModel: { primary: "google" } }),
    plugins: {},
    tools: {
      media: { retryForSeconds: 0, video, audio: only("whisper-1"), image: { ...only("a-model"), ocr: "never" } },
    },
  };
  const env = { ...musicKeys, OPENAI_API_KEY: "planted-openai-key" };
  serve = await temporaryServe(running, { config, env, flags: ["--require-key"] });
  settings = { url: serve.url, apiKey: (await serve.createKey("claw")).key };
  ({ media, music } = await loadPlugin(settings));
});
afterAll(() => running.disposeAsync());

/** Of a length of its own, so that no stored reading answers for it. */
const note = (seconds) => generate("note.flac", voice(seconds));
const limitedTo = (chars, prompt) => ({ prompt: `${prompt} Respond in at most ${chars} characters.` });

test("the manifest names what the plugin registers", () => {
  const manifest = JSON.parse(readFileSync(join(pluginFolder, "openclaw.plugin.json"), "utf8"));
  const { id, capabilities, defaultModels } = media;
  expect(manifest.mediaUnderstandingProviderMetadata).toEqual({ [id]: { capabilities, defaultModels } });
  expect(manifest.contracts).toEqual({ mediaUnderstandingProviders: [id], musicGenerationProviders: [music.id] });
});

describe("an attachment", () => {
  test("is transcribed, in OpenClaw's language and with its prompt", async () => {
    const answer = await media.transcribeAudio(attached(await note(3), { language: "de", prompt: "Names: Ute" }));
    expect(answer).toEqual({ text: vendorText.transcript, model: "openai/whisper-1" });
    expect(Object.fromEntries(await reader.requests.at(-1).form())).toMatchObject({
      language: "de",
      prompt: "Names: Ute",
    });
  });

  test("is described within OpenClaw's limit, which the vendor is told once", async () => {
    const answer = await media.describeImage(attached(await fixture("photo.png"), limitedTo(900, "Name the colours.")));
    expect(answer.text).toBe(vendorText.description);
    expect(reader.requests.at(-1).body.toString()).toContain('"Name the colours. Respond in at most 900 characters."');
  });

  test("that is silent has an empty text", async () => {
    expect((await media.transcribeAudio(attached(await fixture("silence.wav")))).text).toBe("");
  });

  test("that OpenClaw takes for sound gives only its speech if it is a video, and fails if it is a picture", async () => {
    expect((await media.transcribeAudio(attached(await fixture("video.mp4")))).text).toBe(vendorText.transcript);
    await expect(media.transcribeAudio(attached(await fixture("photo.jpg")))).rejects.toThrow(/^unsupported: /);
  });
});

describe("what is not whole says so at its start", () => {
  test("a recording with a damaged end", async () => {
    const file = attached(await note(20));
    const { text } = await media.transcribeAudio({ ...file, buffer: file.buffer.subarray(0, file.buffer.length / 2) });
    expect(text).toMatch(/^\[Incomplete: .+\]\nSee you at noon\.$/);
  });

  test("a transcript that OpenClaw will cut", async () => {
    const limited = await loadPlugin(settings, { tools: { media: { audio: { maxChars: 10 } } } });
    const { text } = await limited.media.transcribeAudio(attached(await note(4)));
    expect(text).toMatch(/^\[Incomplete: The text is cut short/);
  });

  test("a video whose speech does not fit", async () => {
    const video = await generate("talk.mp4", [...moving(3), ...voice(3)]);
    const describe = async (chars) =>
      (await media.describeVideo(attached(video, limitedTo(chars, "Describe the video.")))).text;
    expect(await describe(500)).toBe(`${vendorText.description}\nSpeech: ${vendorText.transcript}`);
    expect(await describe(30)).toMatch(/^\[Incomplete: The text is cut short/);
  });
});

describe("a failure is thrown, with its reason first", () => {
  test("of the chain", async () => {
    reader.next(vendorError(400, "No."));
    await expect(
      media.describeImage(attached(await generate("a.png", [...marked("64x64"), "-frames:v", "1"]))),
    ).rejects.toThrow(/^badRequest: /);
  });

  test("of the key, which is not quoted", async () => {
    const file = attached(await note(3));
    const fail = async (apiKey) =>
      (await loadPlugin({ ...settings, apiKey })).media.transcribeAudio(file).catch(String);
    expect(await fail(undefined)).toMatch(/^Error: auth: /);
    expect(await fail("mb_se\ncret")).toMatch(/^Error: badConfig: (?!.*cret)/s);
  });

  test("of time", async () => {
    reader.next({ ...vendorReplies.openAiTranscription("Late."), delayMs: 1500 });
    const late = media.transcribeAudio(attached(await note(5), { timeoutMs: 500 }));
    await expect(late).rejects.toThrow(/^timeout: .*tools\.media\.audio\.timeoutSeconds/);
  });

  test("of a server that is not ours", async () => {
    await using other = await startVendorServer(() => ({ body: "<html>" }));
    const { media } = await loadPlugin({ url: other.url });
    await expect(media.transcribeAudio(attached(await note(3)))).rejects.toThrow(/^badResponse: /);
  });
});

describe("music", () => {
  const order = (prompt, more = {}) => ({ model: "auto", prompt, ...more });
  const listed = async (prompt) => {
    const response = await fetch(`${serve.url}/v1/music`, { headers: { authorization: `Bearer ${settings.apiKey}` } });
    return (await response.json()).tasks.filter((task) => task.prompt === prompt);
  };

  test("comes back as bytes, made from a reference image, with its true length", async () => {
    const image = attached(await fixture("photo.png"));
    const answer = await music.generateMusic(order("A waltz", { inputImages: [image], durationSeconds: 90 }));
    expect(answer.tracks).toMatchObject([{ buffer: composers.mp3, mimeType: "audio/mpeg" }]);
    expect(answer).toMatchObject({ model: expect.stringMatching(/^google\//), lyrics: ["[Verse] La la"] });
    expect(answer.metadata.normalizedDurationSeconds).toBeCloseTo(3, 0);
    expect(composers.paidFor("A waltz")[0].request.body.toString()).toContain(image.buffer.toString("base64"));
  });

  test("is asked of the model that OpenClaw names", async () => {
    await music.generateMusic(order("A polka", { model: "minimax/music-2.6" }));
    expect(composers.payees("A polka")).toEqual(["minimax"]);
  });

  test("that no provider makes is an error", async () => {
    await expect(music.generateMusic(order("google:silent minimax:broken"))).rejects.toThrow(/^\w+: .*minimax/s);
  });

  test("that is not ready in time is cancelled", async () => {
    const release = composers.hold("A dirge");
    await expect(music.generateMusic(order("A dirge", { timeoutMs: 1000 }))).rejects.toThrow(/^timeout: /);
    release();
    await vi.waitFor(async () => expect(await listed("A dirge")).toMatchObject([{ state: "cancelled" }]));
  });

  test("is made once, though the answer to its order is lost", async () => {
    let orders = 0;
    await using proxy = await startVendorServer(async ({ method, path, query, headers, body }) => {
      const { accept, authorization, "idempotency-key": key = "" } = headers;
      const request = {
        method,
        headers: { accept, authorization, "idempotency-key": key },
        body: body.length ? body : undefined,
      };
      const response = await fetch(`${serve.url}${path}?${new URLSearchParams(query)}`, request);
      const isLost = path === "/v1/music" && ++orders === 1;
      return isLost ? { fault: "reset" } : { status: response.status, body: await response.text() };
    });
    const { music } = await loadPlugin({ ...settings, url: `${proxy.url}/v1/` });
    expect((await music.generateMusic(order("A jig"))).tracks).toHaveLength(1);
    expect(await listed("A jig")).toHaveLength(1);
    expect(orders).toBe(2);
  });
});

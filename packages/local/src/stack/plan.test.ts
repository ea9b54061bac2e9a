import { catalog } from "@mediabus/runtime/catalog";
import { expect, test } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { handlerEnvironment } from "./environment.ts";
import { planFor, shareCores } from "./plan.ts";

const { config } = parseConfig("{}");
const endpoint = "http://127.0.0.1:4566";
const named = (plan, name) => plan.functions.find((planned) => planned.name === `mediabus-local-${name}`);

test("of a whole environment, only the keys that the config can use are stored, each for its own functions", () => {
  const plan = planFor(endpoint, config, { DEEPGRAM_API_KEY: "d", OPENAI_API_KEY: "", STRIPE_API_KEY: "s" }, catalog);
  expect(plan.parameters.filter(({ Type }) => Type === "SecureString")).toEqual([
    { Name: "/mediabus/local/keys/DEEPGRAM_API_KEY", Type: "SecureString", Value: "d" },
  ]);
  expect(named(plan, "audio-worker").environment.MEDIABUS_KEY_NAMES).toBe("DEEPGRAM_API_KEY");
  expect(named(plan, "image-worker").environment.MEDIABUS_KEY_NAMES).toBe("");
});

test("no setting points at AWS", () => {
  const { environment } = named(planFor(endpoint, config, {}, catalog), "ingest");
  expect(environment.MEDIABUS_AUDIO_QUEUE_URL).toBe(`${endpoint}/000000000000/mediabus-local-audio`);
  expect(JSON.stringify(environment)).not.toContain("amazonaws.com");
});

test.for([
  [2, 1],
  [12, 1],
  [32, 4],
])("%i cores transcribe %i recordings at once", ([cores, expected]) => {
  const plan = planFor(endpoint, config, {}, catalog);
  shareCores(plan, cores);
  const { name, reservedConcurrency } = named(plan, "audio-worker");
  const mapping = plan.mappings.find(({ FunctionName }) => FunctionName === name);
  expect(reservedConcurrency ?? mapping.ScalingConfig.MaximumConcurrency).toBe(expected);
});

test("handlers get the user's proxy and CLI settings, our Node first, and no vendor's key or AWS profile", () => {
  const kept = { HOME: "/home/a", https_proxy: "http://proxy", SHERPA_ONNX_MODEL_DIR: "/models", MY_STT_MODE: "fast" };
  const user = { ...kept, PATH: "/bin", OPENAI_API_KEY: "k", AWS_PROFILE: "work", NODE_OPTIONS: "--inspect" };
  const tools = {
    nodePath: "/n/node",
    ffmpegPath: "f",
    ffprobePath: "p",
    speechEnginePath: "e",
    whisperModelPath: "m",
  };
  const models = ["/opt/my-stt.py", "node", "aws"].map((command) => ({
    type: "cli",
    command,
    args: ["{{MediaPath}}"],
  }));
  const withCommands = parseConfig(JSON.stringify({ tools: { media: { audio: { models } } } })).config;
  expect(handlerEnvironment(user, tools, withCommands)).toEqual({
    ...kept,
    PATH: "/n:/bin",
    MEDIABUS_FFMPEG_PATH: "f",
    MEDIABUS_FFPROBE_PATH: "p",
    MEDIABUS_SPEECH_ENGINE_PATH: "e",
    MEDIABUS_WHISPER_MODEL_PATH: "m",
  });
});

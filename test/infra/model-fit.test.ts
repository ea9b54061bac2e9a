import { resolveChain } from "@mediabus/core/chain/resolve";
import { catalog } from "@mediabus/runtime/catalog";
import { expect, test } from "vitest";
import { checkArgs } from "../../infra/check-args.ts";
import { fleetOf } from "../../infra/fleet.ts";
import { fitModels } from "../../infra/model-fit.ts";
import { parseConfig } from "../support/config.ts";

const configOf = (media) => parseConfig(JSON.stringify({ tools: { media } })).config;
const fitted = (args, media = {}) => fitModels(configOf(media), fleetOf(checkArgs("Media", args)));

test("the default workers change nothing", () => {
  expect(fitted({})).toEqual({ config: configOf({}), ocr: "pp-ocr", warnings: [] });
});

test.for([
  [{ maxMemory: 1450 }, {}, ["auto", "pp-ocr", true, 0]],
  [{ maxMemory: 1200 }, {}, ["compact", "pp-ocr", true, 1]],
  [{ maxMemory: 1200 }, { audio: { localModel: "turbo" } }, ["small", "pp-ocr", true, 1]],
  [{ maxMemory: "1 GB" }, {}, ["base", "pp-ocr", false, 2]],
  [{ maxMemory: "512 MB" }, {}, ["base", "tesseract", false, 3]],
  [
    { maxMemory: "1 GB" },
    { audio: { localModel: "small" }, image: { localCaption: false } },
    ["small", "pp-ocr", false, 0],
  ],
  [{ maxMemory: 512 }, { audio: { localModel: "tiny" } }, ["tiny", "tesseract", false, 2]],
  [{ workers: { audio: { memory: 512 } } }, {}, ["base", "pp-ocr", true, 1]],
  [{ workers: { document: { memory: 512 } } }, {}, ["auto", "tesseract", true, 1]],
  [{ workers: { video: { memory: 512 } } }, {}, ["auto", "pp-ocr", true, 0]],
])("%j with %j gets the best models that fit, and a warning for each loss", ([args, media, expected]) => {
  const { config, ocr, warnings } = fitted(args, media);
  expect([config.media.audio.localModel, ocr, config.media.image.localCaption, warnings.length]).toEqual(expected);
});

test("a part of a core gets more time, unless the config names one, and never more than a config may", () => {
  const { config } = fitted({ maxMemory: 512 }, { image: { timeoutSeconds: 30 } });
  const environment = { catalog, keyNames: new Set(), clis: [] };
  const engines = ["image", "audio", "document"].map((kind) => resolveChain(config, kind, environment)[0]);
  expect(engines.map(({ timeoutSeconds, isTimeoutForStalls }) => [timeoutSeconds, isTimeoutForStalls])).toEqual([
    [30, false],
    [240, true],
    [480, true],
  ]);
  expect(() => configOf({ video: config.media.video.defaults })).not.toThrow();
});

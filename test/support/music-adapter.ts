import { parseConfig } from "@mediabus/core/config/parse";
import { createHttp } from "@mediabus/providers/http/client";
import { connectMusic } from "@mediabus/providers/music/connect";
import { musicKeys } from "./music-vendors.ts";

const http = createHttp({ env: {}, warn() {} });

export const orderId = "0b9e2d3c-6f0a-4c59-9d55-3f1f0c7a8e11";

/** The real adapter of a model, under a config file's content. */
export function musicAdapter(model: string, file: object, keys: Record<string, string> = musicKeys) {
  const vendor = connectMusic(model, { config: parseConfig(JSON.stringify(file)).config, keys, http });
  const soon = () => AbortSignal.timeout(20_000);
  return {
    submit: (order = {}, signal = soon()) =>
      vendor.submit({ id: orderId, prompt: "jazz", images: [], ...order }, signal),
    poll: (job = orderId) => vendor.jobs.poll(job, soon()),
    stop: (job = orderId) => vendor.jobs.stop(job, soon()),
  };
}

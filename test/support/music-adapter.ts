import { musicConnector } from "@mediabus/runtime/connect-music";
import { parseConfig } from "./config.ts";
import { musicKeys } from "./music-vendors.ts";

export const orderId = "0b9e2d3c-6f0a-4c59-9d55-3f1f0c7a8e11";

/** The real adapter of a model, under a config file's content. */
export function musicAdapter(model: string, file: object, keys: Record<string, string> = musicKeys) {
  const { config } = parseConfig(JSON.stringify(file));
  const connect = () => musicConnector({ config, keys: async () => keys, env: {}, warn() {} })(model);
  const soon = () => AbortSignal.timeout(20_000);
  return {
    submit: async (order = {}, signal = soon()) =>
      (await connect()).submit({ id: orderId, prompt: "jazz", images: [], ...order }, signal, signal),
    poll: async (job = orderId) => (await connect()).jobs.poll(job, soon()),
    find: async (id: string) => (await connect()).jobs.find(id, soon()),
    stop: async (job = orderId) => (await connect()).jobs.stop(job, soon()),
  };
}

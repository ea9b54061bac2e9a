import { openLocalRunner } from "@mediabus/runtime/here/understand";

/** The runner of `mediabus understand`, on tools that are installed already. */
export const localRunner = ({ tools, config, env = {}, warn = console.error }) =>
  openLocalRunner({ config, env, warn }, { paths: tools, install: async () => {} });

/** One message, on a runner of its own. */
export const understandFiles = async (message) => (await localRunner(message)).understand(message, message);

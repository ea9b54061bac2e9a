import { musicEvents } from "@mediabus/core/events/music-events";
import { musicKeys, startMusicVendors } from "./music-vendors.ts";
import { startTestStack } from "./stack.ts";

/** The local stack, set to try Google, MiniMax and then ComfyUI, with stand-ins for the three. */
export async function startMusicStack(options = {}) {
  const vendors = await startMusicVendors();
  const config = vendors.config({ musicGenerationModel: { primary: "google", fallbacks: ["minimax"] } });
  const stack = await startTestStack({ config, keys: musicKeys, waitScale: 0.1, leaseSeconds: 3, ...options });
  const call = (operation, args = {}, context = {}) => stack.invoke("api", { operation, arguments: args, context });
  return {
    stack,
    vendors,
    call,
    /** Each prompt has a session of its own, unless one is named. */
    generate: async (args, context = {}) =>
      (await call("music_generate", args, { sessionKey: args.prompt, ...context })).details,
    /** Waits for a task's next event, which must be of this type, and gives its detail. */
    async eventOf(taskId, detailType) {
      const event = await stack.nextEvent(({ detail }) => detail.taskId === taskId);
      if (event["detail-type"] !== detailType) throw new Error(`Expected ${detailType}, not ${JSON.stringify(event)}`);
      return musicEvents[detailType].strict().parse(event.detail);
    },
    paid: (prompt) => stack.waitFor(`a paid request for ${prompt}`, () => vendors.payees(prompt).length > 0),
    executionOf: (taskId) => ({
      executionArn: `${stack.stateMachineArn.replace(":stateMachine:", ":execution:")}:${taskId}`,
    }),
    stop: () => stack.stop().finally(vendors.stop),
  };
}

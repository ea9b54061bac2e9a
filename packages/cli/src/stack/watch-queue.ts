import { randomUUID } from "node:crypto";
import { busQueue } from "@mediabus/client/aws/bus-queue";
import { type AwsSettings, sdkSettings } from "@mediabus/client/aws/coordinates";
import { Failure } from "@mediabus/core/failure";

export interface WatchQueue extends AsyncDisposable {
  /** The next whole EventBridge event, repeats included, or none after a while. Throws once `signal` aborts. */
  receive(signal: AbortSignal): Promise<unknown>;
}

const description =
  "Made by `mediabus watch` or `doctor`, which removes it. Safe to delete, with the queue of the same name.";
const hideSeconds = 30;

/** A queue on the bus for one command. Disposal removes it and its rule, as does a failure on the way. */
export async function openWatchQueue(
  aws: AwsSettings,
  busName: string | undefined,
  sessionKey?: string,
): Promise<WatchQueue> {
  const name = `mediabus-watch-${randomUUID()}`;
  const queue = busQueue(sdkSettings(aws), { name, busName, description, retentionSeconds: 3600, sessionKey });
  await using undo = new AsyncDisposableStack();
  undo.defer(() =>
    queue.remove().catch((cause) => {
      const message = `Could not remove the rule and the queue named ${name}. Delete them.`;
      throw new Failure("unavailable", message, { cause });
    }),
  );
  await queue.create();

  const made = undo.move();
  return {
    async receive(signal) {
      const delivery = await queue.receive(hideSeconds, signal);
      await delivery?.acknowledge();
      return delivery && JSON.parse(delivery.body);
    },
    [Symbol.asyncDispose]: () => made.disposeAsync(),
  };
}

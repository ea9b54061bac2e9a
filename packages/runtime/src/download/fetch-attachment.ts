import type { Config } from "@mediabus/core/config";
import { Failure } from "@mediabus/core/failure";
import type { Classification, TemporaryFile } from "@mediabus/core/files";
import { classify } from "@mediabus/media/classify";
import { fileSource } from "@mediabus/media/file-source";
import pLimit, { type LimitFunction } from "p-limit";
import { createScratch } from "../scratch.ts";
import { download } from "./download.ts";

/**
 * A place is held until the file is disposed, which bounds the disk as well as the connections. Each message has its own,
 * so that URLs that hang hold up no other message. How many messages run at once is the caller's to bound.
 */
const placesPerOwner = 8;
const placesByOwner = new Map<string, { limit: LimitFunction; users: number }>();

/** Downloads a message's URL and says what it holds. One that waits for its turn until `endsAt` is a timeout. */
export async function fetchAttachment(
  url: string,
  owner: string,
  rules: Config["media"]["urls"],
  env: NodeJS.ProcessEnv,
  endsAt = Infinity,
): Promise<TemporaryFile & Classification> {
  await using untilFetched = new AsyncDisposableStack();
  untilFetched.defer(await takePlace(owner));
  const timeoutSeconds = Math.min(rules.timeoutSeconds, Math.floor((endsAt - Date.now()) / 1000));
  if (timeoutSeconds <= 0) throw new Failure("timeout", "Other URLs took all the time there was. Retry the message.");
  const directory = untilFetched.use(await createScratch(env)).path;
  const file = await download(url, { ...rules, timeoutSeconds, directory, env });
  const classification = await classify(await fileSource(file.path));
  const held = untilFetched.move();
  return { ...file, ...classification, [Symbol.asyncDispose]: () => held.disposeAsync() };
}

/** Gives the function that frees the place. */
async function takePlace(owner: string): Promise<() => void> {
  const places = placesByOwner.get(owner) ?? { limit: pLimit(placesPerOwner), users: 0 };
  placesByOwner.set(owner, places);
  places.users++;
  const free = await new Promise<() => void>((taken) => places.limit(() => new Promise<void>((done) => taken(done))));
  return () => {
    if (--places.users === 0) placesByOwner.delete(owner);
    free();
  };
}

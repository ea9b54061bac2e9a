import type { Config } from "@mediabus/core/config";
import { Failure } from "@mediabus/core/failure";
import type { Classification, TemporaryFile } from "@mediabus/core/files";
import { classify } from "@mediabus/media/classify";
import { fileSource } from "@mediabus/media/file-source";
import pLimit from "p-limit";
import { createScratch } from "../scratch.ts";
import { download } from "./download.ts";

/** A place is held until the file is disposed, which bounds the disk as well as the connections. */
const limit = pLimit(8);

/** Downloads a message's URL and says what it holds. One that waits for its turn until `endsAt` is a timeout. */
export async function fetchAttachment(
  url: string,
  rules: Config["media"]["urls"],
  env: NodeJS.ProcessEnv,
  endsAt = Infinity,
): Promise<TemporaryFile & Classification> {
  await using untilFetched = new AsyncDisposableStack();
  untilFetched.defer(await takePlace());
  const timeoutSeconds = Math.min(rules.timeoutSeconds, Math.floor((endsAt - Date.now()) / 1000));
  if (timeoutSeconds <= 0) throw new Failure("timeout", "Other URLs took all the time there was. Retry the message.");
  const directory = untilFetched.use(await createScratch(env)).path;
  const file = await download(url, { ...rules, timeoutSeconds, directory });
  const classification = await classify(await fileSource(file.path));
  const held = untilFetched.move();
  return { ...file, ...classification, [Symbol.asyncDispose]: () => held.disposeAsync() };
}

/** Gives the function that frees the place. */
function takePlace(): Promise<() => void> {
  return new Promise((taken) => limit(() => new Promise<void>((free) => taken(free))));
}

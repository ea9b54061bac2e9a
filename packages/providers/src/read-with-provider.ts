import type { ProviderEntry } from "@mediabus/core/chain/entry";
import { Failure, orFailure } from "@mediabus/core/failure";
import type { Reading } from "@mediabus/core/understanding/media-engine";
import { findAdapter } from "./find-adapter.ts";
import { HttpFailure } from "./http/client.ts";
import { excerpt, secretsOf } from "./http/scrub.ts";
import { promptWith } from "./reading.ts";
import type { Prepared } from "./subject.ts";
import type { Turn } from "./turn.ts";

const maxMessageChars = 400;

export async function readWithProvider(entry: ProviderEntry, turn: Turn): Promise<Reading> {
  const { subject, workspace, http, env } = turn;
  const [adapter, key] = await Promise.all([findAdapter(entry), keyOf(entry, turn)]);
  const ask = (file: Prepared): Promise<Reading | Failure> => {
    const settings = { ...entry, baseUrl: entry.baseUrl ?? "", prompt: promptWith(entry.prompt, file.layout) };
    return orFailure(adapter.read({ ...settings, key, file, http, env, signal: workspace.signal }));
  };

  const file = await subject.prepare(adapter.accepts, workspace);
  let outcome = await ask(file);
  if (file.converted === false && refusesFormat(outcome)) {
    outcome = await ask(await subject.prepare({ ...adapter.accepts, convert: true }, workspace));
  }
  if (!(outcome instanceof Failure)) return outcome;
  // A refusal inside a 200 quotes the vendor too, and the HTTP layer has not seen it.
  const secrets = [key ?? "", ...secretsOf(entry.baseUrl, entry.headers)];
  const message = excerpt(outcome.message, secrets, maxMessageChars);
  // A server's own 404 seldom says what it did not find.
  const isNotFound = outcome instanceof HttpFailure && outcome.status === 404;
  throw new Failure(
    outcome.reason,
    isNotFound ? `${message.replace(/\.$/, "")}. Check baseUrl and the model.` : message,
  );
}

async function keyOf({ keyName }: ProviderEntry, { keys }: Turn): Promise<string | undefined> {
  if (!keyName) return undefined;
  const key = (await keys())[keyName]?.trim();
  if (!key) throw new Failure("noKey", `Set ${keyName}.`);
  return key;
}

/** No vendor has a code for it, so this goes by their wording. */
function refusesFormat(outcome: Reading | Failure): boolean {
  if (!(outcome instanceof HttpFailure) || outcome.reason !== "badRequest") return false;
  const wording =
    /\bformat|corrupt|decod|codec|(file|mime|media|content).type|(invalid|valid|process|read) \w* ?(audio|file|media|request)/i;
  return outcome.status === 415 || (outcome.status !== 404 && wording.test(outcome.message));
}

import { readingVendorsIn } from "@mediabus/core/catalog";
import type { ProviderEntry } from "@mediabus/core/chain/entry";
import { Failure, orFailure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import { fillHeaders } from "@mediabus/core/header-secrets";
import { type Loss, unheardLoss } from "@mediabus/core/loss";
import type { Reading } from "@mediabus/core/reading";
import { throwBilled } from "@mediabus/core/usage/billed";
import type { Prepared } from "@mediabus/media/media-file";
import type { Adapter, Adapters, Answer, ProviderContext } from "./adapter.ts";
import { promptWith } from "./answers.ts";
import { asAsked } from "./as-asked.ts";
import { HttpFailure } from "./http/client.ts";
import { excerpt, secretsOf } from "./http/scrub.ts";
import { vendors } from "./vendors.ts";

const maxMessageChars = 400;

export async function readWithProvider(configured: ProviderEntry, context: ProviderContext): Promise<Reading> {
  const entry = { ...configured, headers: await fillHeaders(configured.headers, context.keys) };
  const { source, workspace, http, env } = context;
  const [adapter, key] = await Promise.all([findAdapter(entry), keyOf(entry, context)]);
  const ask = (file: Prepared): Promise<Answer | Failure> => {
    const settings = { ...entry, baseUrl: entry.baseUrl ?? "", prompt: promptWith(entry.prompt, file.layout) };
    return orFailure(adapter.read({ ...settings, key, file, http, env, signal: workspace.signal }));
  };

  const file =
    entry.kind === "document" ? asItIs(source.file, adapter, entry) : await source.prepare(adapter.accepts, workspace);
  let outcome = await ask(file);
  if (file.converted === false && refusesFormat(outcome)) {
    outcome = await ask(await source.prepare({ ...adapter.accepts, convert: true }, workspace));
  }
  if (!(outcome instanceof Failure)) {
    const isUnheard = adapter.ignoresSound && (await source.video(workspace)).hasSound;
    return asAsked(outcome, entry, isUnheard ? [unheardBy(entry)] : file.losses);
  }
  // A refusal inside a 200 quotes the vendor too, and the HTTP layer has not seen it.
  const secrets = [key ?? "", ...secretsOf(entry.baseUrl, entry.headers)];
  const message = excerpt(outcome.message, secrets, maxMessageChars);
  const hint = hintAt(outcome, entry);
  return throwBilled(
    new Failure(outcome.reason, hint ? `${message.replace(/\.$/, "")}. ${hint}` : message),
    outcome.usage,
  );
}

/** A server seldom says what it did not find, and cannot know where its key came from. */
function hintAt(failure: Failure, { keyName }: ProviderEntry): string | undefined {
  if (failure instanceof HttpFailure && failure.status === 404) return "Check baseUrl and the model.";
  if (failure.reason !== "auth") return undefined;
  return keyName ? `Check ${keyName}.` : "Check the entry's credentials.";
}

function unheardBy({ label }: ProviderEntry): Loss {
  return { ...unheardLoss, advice: `${label} only looks at it.` };
}

export async function findAdapter(entry: ProviderEntry): Promise<Adapter> {
  const adapter = (await adaptersOf(entry))[entry.kind];
  if (adapter) return adapter;
  throw new Failure("unsupported", `${entry.provider} cannot read ${entry.kind}. Choose another provider.`);
}

async function adaptersOf({ provider, baseUrl }: ProviderEntry): Promise<Adapters> {
  const vendor = readingVendorsIn({ vendors }).find(({ id }) => id === provider);
  if (vendor) return vendor.loadAdapters?.() ?? {};
  if (baseUrl) return (await import("./protocols/openai-compatible.ts")).openAiCompatible;
  return { image: (await import("./protocols/pi-ai.ts")).piAi };
}

async function keyOf({ keyName }: ProviderEntry, { keys }: ProviderContext): Promise<string | undefined> {
  if (!keyName) return undefined;
  const key = (await keys())[keyName]?.trim();
  if (!key) throw new Failure("noKey", `Set ${keyName}.`);
  return key;
}

/** Other kinds are converted or shrunk to fit. A document cannot be. */
function asItIs(file: LocalFile, { accepts }: Adapter, { provider }: ProviderEntry): Prepared {
  const { contentType, bytes } = file;
  if (!accepts.types.includes(contentType)) throw new Failure("unsupported", `${provider} takes no ${contentType}.`);
  if (bytes > accepts.maxBytes) throw new Failure("tooLarge", `${provider} takes at most ${accepts.maxBytes} bytes.`);
  return { ...file, filename: "document" };
}

/** No vendor has a code for it, so this goes by their wording. */
function refusesFormat(outcome: Reading | Failure): boolean {
  if (!(outcome instanceof HttpFailure) || outcome.reason !== "badRequest") return false;
  const wording =
    /\bformat|corrupt|decod|codec|(file|mime|media|content).type|(invalid|valid|process|read) \w* ?(audio|file|media|request)/i;
  return outcome.status === 415 || (outcome.status !== 404 && wording.test(outcome.message));
}

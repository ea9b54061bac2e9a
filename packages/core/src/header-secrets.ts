import type { Config } from "./config.ts";
import { Failure } from "./failure.ts";
import { type Keys, keysSetIn } from "./keys.ts";
import { kinds } from "./kind.ts";
import { fillVariables, variablesIn } from "./parsing/variables.ts";

// A configured header keeps its `${VARIABLE}` until the moment of a request. So the value is read as a key is, and
// nothing that is built, deployed, stored or hashed holds it.

type Headers = Record<string, string>;

export function secretNamesIn(...headers: (Headers | undefined)[]): string[] {
  return [...new Set(headers.flatMap((set = {}) => Object.values(set).flatMap(variablesIn)))];
}

/** Every variable that a header anywhere in the config names. */
export function headerSecretsOf({ media, providers, music }: Config): string[] {
  const sections = kinds.flatMap((kind) => [media[kind], ...media[kind].models]);
  return secretNamesIn(
    ...[...sections, ...Object.values(providers), ...Object.values(music.plugins)].map((section) => section?.headers),
  );
}

/** Why these headers cannot be sent with only these variables set, if they cannot. */
export function missingSecret(headers: Headers, keyNames: ReadonlySet<string>): Failure | undefined {
  const missing = secretNamesIn(headers).filter((name) => !keyNames.has(name));
  return missing.length > 0
    ? new Failure("noKey", `Set ${missing.join(" and ")}, for a configured header.`)
    : undefined;
}

/** Throws a `Failure` for a variable that is not set. `readKeys` is called only if a header names one. */
export async function fillHeaders(headers: Headers, readKeys: () => Promise<Keys>): Promise<Headers> {
  const keys = secretNamesIn(headers).length > 0 ? await readKeys() : {};
  const missing = missingSecret(headers, keysSetIn(keys));
  if (missing) throw missing;
  const filled = Object.entries(headers).map(([name, text]) => [name, fillVariables(text, (key) => keys[key]?.trim())]);
  return Object.fromEntries(filled);
}

import type { Keys } from "../keys.ts";
import { formatPath } from "../parsing/problems.ts";
import { fillVariables, variablesIn } from "../parsing/variables.ts";
import { ConfigError } from "./config-error.ts";
import { headers } from "./file-parts.ts";
import { maxConfigBytes } from "./json5.ts";
import { headerTemplates } from "./normalise-headers.ts";
import { isObject, mapRead, type Path, type Schema } from "./read-parts.ts";

const maxWarnings = 20;
const secretName = /API_?KEY|(^|_)(KEY|TOKEN|SECRET|PASSWORD)$/;

interface Substituted {
  value: unknown;
  /** About each variable that was left as it is written. */
  warnings: string[];
}

/** Fills in each `${VARIABLE}` outside headers. What it fills in is deployed as plain text, so it leaves secrets out. */
export function substituteVariables(written: unknown, file: Schema, env: Keys): Substituted {
  const inHeaders = new Set(headerVariables(written, file));
  const warnings = new Set<string>();
  let addedChars = 0;

  function lookUp(name: string, path: Path): string | undefined {
    const isSecret = secretName.test(name) || inHeaders.has(name);
    const value = isSecret ? undefined : env[name] || undefined;
    const cause = isSecret
      ? "looks like a secret, and would be deployed as plain text. Only a header may name one"
      : `is not set. Set it, or write $\${${name}} to mean that text`;
    if (value === undefined) warnings.add(`${formatPath(path)} keeps \${${name}} as it is written: it ${cause}.`);
    addedChars += value?.length ?? 0;
    if (addedChars > maxConfigBytes) throw new ConfigError(["The variables' values are over 1 MiB in all."]);
    return value;
  }

  function substitute(value: unknown, schema: Schema, path: Path): unknown {
    if (schema === headers) return value;
    if (typeof value === "string") return fillVariables(value, (name) => lookUp(name, path));
    return mapRead(value, schema, (member, inner, key) => substitute(member, inner, [...path, key]));
  }

  return { value: substitute(written, file, []), warnings: [...warnings].slice(0, maxWarnings) };
}

function headerVariables(value: unknown, schema: Schema, found: string[] = []): string[] {
  if (schema !== headers) mapRead(value, schema, (member, inner) => headerVariables(member, inner, found));
  else if (isObject(value))
    for (const name of Object.values(headerTemplates(value)).flatMap(variablesIn)) found.push(name);
  return found;
}

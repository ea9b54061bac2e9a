import * as z from "zod";

const FromEnvironment = z.object({ source: z.literal("env"), id: z.string().regex(/^[A-Z_][A-Z0-9_]*$/) });

/** A header's value with its secrets as `${VARIABLE}`. Nothing if it refers to something that we cannot look up. */
export function headerTemplate(value: unknown): string | undefined {
  if (typeof value === "string") return /\$\{(?![A-Z_][A-Z0-9_]*\})[^{}]*\}/.test(value) ? undefined : value;
  const variable = FromEnvironment.safeParse(value).data?.id;
  return variable && `\${${variable}}`;
}

/** Names are lower-cased, so that an entry's header replaces its kind's however each is spelt. */
export function headerTemplates(headers: Record<string, unknown> = {}): Record<string, string> {
  const entries = Object.entries(headers).flatMap(([name, value]) => {
    const template = headerTemplate(value);
    return template === undefined ? [] : [[name.toLowerCase(), template]];
  });
  return Object.fromEntries(entries);
}

import * as z from "zod";
import { nearestName, suggestName } from "../parsing/nearest-name.ts";

/** A section that is wholly ours: an unknown key is a mistake. */
export function ours<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> {
  const known = Object.keys(shape);
  return withKeyCheck(shape, (key) => `is not a setting. ${suggestName(key, known)}`).meta({
    additionalProperties: false,
    patternProperties: { "^\\$include$": {} },
  });
}

/** A section that we share with OpenClaw: an unknown key is a mistake only if it looks like one that we miss. */
export function shared<Shape extends z.ZodRawShape>(shape: Shape, theirs: readonly string[] = []): z.ZodObject<Shape> {
  const known = Object.keys(shape);
  return withKeyCheck(shape, (key) => {
    const meant = theirs.includes(key) ? undefined : nearestName(key, known);
    return meant && `is not a setting. Did you mean "${meant}"?`;
  });
}

function withKeyCheck<Shape extends z.ZodRawShape>(
  shape: Shape,
  problemOf: (unknownKey: string) => string | undefined,
): z.ZodObject<Shape> {
  const schema = z.looseObject(shape).superRefine(
    (section, context) => {
      for (const key of Object.keys(section)) {
        const message = Object.hasOwn(shape, key) ? undefined : (dottedKeyProblem(key, shape) ?? problemOf(key));
        if (message) context.addIssue({ code: "custom", path: [key], message });
      }
    },
    // Also beside other mistakes, since a misspelt key is often their cause.
    { when: ({ issues }) => !issues.some((issue) => issue.code === "invalid_type" && !issue.path?.length) },
  );
  return schema as z.ZodObject<Shape>;
}

/** The docs name settings by their paths, and some editors' settings files take them that way. */
function dottedKeyProblem(key: string, shape: z.ZodRawShape): string | undefined {
  const [first = "", ...rest] = key.split(".");
  if (rest.length === 0 || !Object.hasOwn(shape, first)) return undefined;
  return `is not a setting: a key cannot be a path. Nest it, as in ${first}: { ... }.`;
}

export const name = z.string().trim().min(1);
/** Not `z.int()`, whose failure would hide the mistakes around it. */
export const count = z
  .number()
  .min(1)
  .refine(Number.isSafeInteger, "must be a whole number.")
  .meta({ type: "integer" });

export const baseUrl = z
  .string()
  .trim()
  .refine((text) => /^https?:\/\/[^\s/?#@${}]+(\/[^\s?#${}]*)?$/i.test(text) && URL.canParse(text), {
    error: "must be a plain http(s) address such as https://host/v1, with no password, query or variable in it.",
  })
  .overwrite((text) => text.replace(/(?<!\/)\/+$/, ""))
  .describe("The server to call in place of the vendor's.");

export const headers = z
  .record(
    z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "is not a valid header name."),
    z.union([
      z.string().regex(/^[\t\x20-\x7e\xa0-\xff]*$/, "must be one line of Latin-1 text."),
      z.looseObject({}).describe("An OpenClaw secret reference whose `source` is `env`."),
    ]),
  )
  .describe(
    `Extra request headers. Write a secret as \${VARIABLE}: it is read as a key is. The rest is deployed as plain text.`,
  );

export const inlineKey = z.unknown().describe("Never read or deployed. Set the provider's key variable instead.");
export const notRead = z.unknown().describe("An OpenClaw setting that has no effect here.");

import * as z from "zod";
import { Failure } from "../failure.ts";
import { quoteName, suggestName } from "./nearest-name.ts";

const maxProblems = 20;

const typeNames: Record<string, string> = {
  string: "text in quotes",
  number: "a number, without quotes or a unit",
  int: "a whole number",
  boolean: "true or false, without quotes",
  array: "a list in [ ]",
  object: "an object in { }",
  record: "an object in { }",
};

/** Words zod's issues for someone who typed the file. No message shows a value, which could be a secret. */
export const plainWords: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? "is required." : `must be ${typeNames[issue.expected] ?? issue.expected}.`;
    case "invalid_value":
      return `is not a valid choice. ${suggestName(typeof issue.input === "string" ? issue.input : "", issue.values.map(String))}`;
    case "too_small":
      if (issue.origin !== "number") return "must not be empty.";
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}.`;
    case "too_big":
      return `must be at most ${issue.maximum}${issue.origin === "string" ? " characters long" : ""}.`;
    case "unrecognized_keys": {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      const [key = ""] = issue.keys;
      return `has the unknown field ${quoteName(key)}. ${known.length > 0 ? suggestName(key, known) : "It takes none."}`;
    }
    default:
      return undefined;
  }
};

/** Throws a `Failure` that names each mistake. `whole` is what to call the input itself. */
export function parseOrFail<Value>(schema: z.ZodType<Value>, input: unknown, whole = "The request"): Value {
  const { data, error } = schema.safeParse(input, { error: plainWords });
  if (error) throw new Failure("badRequest", problemsOf(error, whole).join(" "));
  return data;
}

/** A line for each mistake, starting with its path. */
export function problemsOf(error: z.ZodError, whole?: string): string[] {
  const problems = error.issues.flatMap((issue) => describe(issue, [], whole));
  const more = problems.length - maxProblems;
  return more > 0 ? [...problems.slice(0, maxProblems), `...and ${more} more.`] : problems;
}

function describe(issue: z.core.$ZodIssue, parent: PropertyKey[], whole?: string): string[] {
  const path = [...parent, ...issue.path];
  if (issue.code === "invalid_key") return issue.issues.flatMap((inner) => describe(inner, path, whole));
  if (issue.code === "invalid_union") {
    // The form that the user meant is the one whose type they got right.
    const meant = issue.errors.find(([first]) => first?.code !== "invalid_type" || first.path.length > 0);
    return (meant ?? issue.errors[0] ?? []).flatMap((inner) => describe(inner, path, whole));
  }
  return [`${formatPath(path, whole)} ${issue.message}`];
}

export function formatPath(path: readonly PropertyKey[], whole = "The file"): string {
  const steps = path.map((step) => {
    if (typeof step === "number") return `[${step}]`;
    return /^[\w$-]{1,60}$/.test(String(step)) ? `.${String(step)}` : `[${quoteName(String(step))}]`;
  });
  return steps.join("").replace(/^\./, "") || whole;
}

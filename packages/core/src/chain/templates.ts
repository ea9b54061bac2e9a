import { nearestName, quoteName, suggestName } from "../parsing/nearest-name.ts";

/** What a CLI entry's `args` may name. Each `Attachment` name is the newer spelling of a `Media` one. */
export const templateNames = [
  "MediaPath",
  "MediaDir",
  "MediaUrl",
  "MediaType",
  "AttachmentPath",
  "AttachmentDir",
  "AttachmentUrl",
  "AttachmentContentType",
  "AttachmentIndex",
  "OutputDir",
  "OutputBase",
  "Prompt",
  "MaxChars",
  "Language",
  "Body",
  "SessionKey",
  "Channel",
  "ChatType",
] as const;
export type TemplateName = (typeof templateNames)[number];

/** Matches `{{Name}}` and `{{ Name }}`, and captures the name. */
export const templatePattern = /\{\{\s*(\w+)\s*\}\}/g;

/** Why an argument would reach the program with a placeholder still in it. */
export function templateProblem(argument: string, hasTemplates: boolean): string | undefined {
  for (const [, inner = ""] of argument.matchAll(/\{\{([\w\s.-]+)\}\}/g)) {
    const name = inner.trim();
    if (!templateNames.some((known) => known === name)) {
      return `has the unknown template ${quoteName(name)}. ${suggestName(name, templateNames)}`;
    }
  }
  const rest = argument.replace(templatePattern, "");
  for (const [, name = ""] of rest.matchAll(/\{(\w+)\}/g)) {
    if (templateNames.some((known) => known === name)) return `has {${name}} in single braces. Write {{${name}}}.`;
  }
  // Programs have placeholders of their own, such as parakeet's {filename}, so one is wrong only in place of ours.
  const stray = hasTemplates ? undefined : /(?:^|=)\$?\{(\w+)\}$/.exec(rest)?.[1];
  if (stray === undefined) return undefined;
  return `has the placeholder ${quoteName(stray)}, which nothing fills. Write {{${nearestName(stray, templateNames) ?? "MediaPath"}}}.`;
}

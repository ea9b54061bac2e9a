import * as z from "zod";
import { name } from "./file-parts.ts";

const modes = ["auto", "multi"];

/** The `language` setting. What comes out is in the case that vendors expect: `zh-TW`, `zh-Hant`. */
export const language = name
  .regex(/^(auto|multi|[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*)$/, {
    error: 'must be a code such as "de" or "pt-BR", or "auto".',
    abort: true,
  })
  .superRefine((tag, context) => {
    const [code = ""] = tag.split(/[-_]/);
    if (modes.includes(tag) || !/^[a-z]{2,3}$/i.test(code) || isNamed("language", code)) return;
    context.addIssue({ code: "custom", message: `is not the code of a language. ${suggestionFor(code)}` });
  })
  .overwrite(inUsualCase);

function isNamed(type: "language" | "region", code: string): boolean {
  return new Intl.DisplayNames("en", { type, fallback: "none" }).of(code) !== undefined;
}

/** The usual slip is the country's code: `jp`, `cn`, `dk`. */
function suggestionFor(code: string): string {
  const region = code.toUpperCase();
  if (region.length > 2 || !isNamed("region", region)) return 'Use one such as "de" or "pt-BR", or "auto".';
  return `Did you mean "${new Intl.Locale(`und-${region}`).maximize().language}"?`;
}

/** Not `Intl.getCanonicalLocales`, which also replaces codes that vendors and programs need, such as `tl` and `deu`. */
function inUsualCase(tag: string): string {
  return tag
    .toLowerCase()
    .replaceAll("_", "-")
    .replace(/-[a-z]{2}\b|-[a-z](?=[a-z]{3}\b)/g, (start) => start.toUpperCase());
}

export const languages = z
  .array(language.refine((tag) => !modes.includes(tag), "must be a language. Leave it out to have any detected."))
  .max(100);

export const speakerCount = z.int().min(1).max(32);

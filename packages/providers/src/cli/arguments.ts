import { homedir } from "node:os";
import { type TemplateName, templatePattern } from "@mediabus/core/chain/templates";

export const expandHome = (text: string, env: NodeJS.ProcessEnv): string =>
  text.replace(/^(-[\w-]+=)?~(?=\/|$)/, (_, flag = "") => flag + (env.HOME ?? homedir()));

/** Fills templates in one pass, so that nothing in a value is taken for one. */
export function fillTemplates(argument: string, values: Record<TemplateName, string | number | undefined>): string {
  const filled = argument
    .replace(templatePattern, (_, name: TemplateName) => String(values[name] ?? ""))
    .replaceAll("\0", "");
  // A caption must not become an option.
  return filled.startsWith("-") && !argument.startsWith("-") ? ` ${filled}` : filled;
}

/** The last value given to an option, as `--name value` or `--name=value`. */
export function optionIn(args: readonly string[], ...names: string[]): string | undefined {
  const values = args.map((argument, index) => {
    const [name = "", ...value] = argument.split("=");
    if (!names.includes(name)) return undefined;
    return value.length > 0 ? value.join("=") : args[index + 1];
  });
  return values.findLast((value) => value !== undefined);
}

/** Gives an option the value, unless it has one. An option that an unset template left empty is taken out. */
export function withOption(args: readonly string[], names: [string, ...string[]], value?: string): string[] {
  if (optionIn(args, ...names)) return [...args];
  const isOption = (argument = ""): boolean => names.includes(argument.replace(/=$/, ""));
  const rest = args.filter((argument, index) => !isOption(argument || args[index - 1]));
  return value ? [...rest, names[0], value] : rest;
}

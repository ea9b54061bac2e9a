import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Failure } from "@mediabus/core/failure";

const namedTextFile = /\{\{\s*Output(Base|Dir)\s*\}\}([\w./-]*\.txt)\b/g;
const bareBase = /\{\{\s*OutputBase\s*\}\}(?![\w.-])/;
/** An answer in a form that we do not read, as opposed to a working file. */
const otherAnswer = /^[^.]*$|\.(srt|vtt|tsv|json)$/i;

/**
 * The file in which a program that we do not know has answered, or was told to. Nothing if the folder was only its
 * scratch space, so that its answer is what it printed. `args` still hold their templates.
 */
export async function answerFileIn(outputBase: string, args: readonly string[]): Promise<string | undefined> {
  const folder = dirname(outputBase);
  const usual = `${outputBase}.txt`;
  const named = [...args.join(" ").matchAll(namedTextFile)].map(
    ([, template, rest]) => `${template === "Base" ? outputBase : folder}${rest}`,
  );
  const written = [usual, ...named].find(existsSync);
  if (written) return written;

  // A tidy program removes its scratch folder.
  const names = existsSync(folder) ? await readdir(folder) : [];
  const [text, ...more] = names.filter((name) => /\.txt$/i.test(name)).sort();
  if (more.length > 0) {
    const advice = `Have it write its answer to {{OutputBase}}.txt, which is ${basename(usual)}.`;
    throw new Failure("cliError", `The program wrote several text files, such as ${text} and ${more[0]}. ${advice}`);
  }
  if (text) return join(folder, text);

  const leftWorkingFiles = names.length > 0 && !names.some((name) => otherAnswer.test(name));
  return named[0] ?? (args.some((argument) => bareBase.test(argument)) && !leftWorkingFiles ? usual : undefined);
}

import type { Loss } from "../loss.ts";
import type { Verdict } from "../verdict.ts";

const maxNamed = 10;
const nothingThere = ["empty", "noSpeech", "tooSmall"];

/** Whether a verdict means that something is missing, and not that there was nothing to read. */
export function isLost(verdict: Verdict | undefined): verdict is Verdict {
  return verdict !== undefined && !nothingThere.includes(verdict.reason);
}

export function isKeptOut(verdict: Verdict | undefined): boolean {
  return verdict?.reason === "disabled" || verdict?.reason === "scope";
}

/**
 * The losses of a document's files as its own: each once, after the names that it is true of. Their pages and times are
 * not the document's, so only their words tell them.
 */
export function fileLosses(files: { filename: string; verdict?: Verdict; losses: Loss[] }[]): Loss[] {
  const each = files.flatMap(({ losses, ...file }) => losses.map((loss) => ({ ...file, loss })));
  return [...Map.groupBy(each, ({ loss }) => loss.message)].flatMap(([message, alike]) =>
    alike.slice(0, 1).map(({ verdict, loss: { code, advice } }) => {
      const names = alike.map(({ filename }) => filename);
      // A model is told that something is missing, but not the name of what it may not see.
      const which = isKeptOut(verdict) ? `${names.length} of the files` : namesInWords(names);
      return { code, message: `${which}: ${message}`, advice };
    }),
  );
}

function namesInWords(names: string[]): string {
  const more = names.length - maxNamed;
  return names.slice(0, maxNamed).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

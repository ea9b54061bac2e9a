import { quoteName } from "./nearest-name.ts";

const token = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\/\/[^\r\n]*|\/\*.*?\*\/|[{}[\]:]|[^\s"'/{}[\]:,]+/gs;

/**
 * Finds what a parser lets through in valid JSON or JSON5: nesting past a limit, and a key that an object has twice,
 * where the second would silently replace the first.
 */
export function structureProblem(text: string, maxDepth: number): { tooDeep: boolean; message: string } | undefined {
  const openKeys: Set<string>[] = [];
  let word = "";
  for (const { 0: piece, index } of text.matchAll(token)) {
    if (piece === "{" || piece === "[") {
      if (openKeys.push(new Set()) > maxDepth) {
        return { tooDeep: true, message: `line ${lineAt(text, index)} is nested over ${maxDepth} deep. Flatten it.` };
      }
    } else if (piece === "}" || piece === "]") {
      openKeys.pop();
    } else if (piece === ":") {
      if (openKeys.at(-1)?.has(word)) {
        const message = `line ${lineAt(text, index)} repeats the key ${quoteName(word)}. Merge the two.`;
        return { tooDeep: false, message };
      }
      openKeys.at(-1)?.add(word);
    } else if (!piece.startsWith("/")) {
      word = /^["']/.test(piece) ? piece.slice(1, -1) : piece;
    }
  }
  return undefined;
}

function lineAt(text: string, index: number): number {
  return text.slice(0, index).split("\n").length;
}

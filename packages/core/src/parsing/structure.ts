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

/** The outermost object's fields that hold text or a number, as far as they can be made out in broken JSON. */
export function scalarFieldsIn(text: string): [key: string, value: string][] {
  const fields: [string, string][] = [];
  let depth = 0;
  let [beforeLast, last] = ["", ""];
  for (const { 0: piece, index } of text.matchAll(token)) {
    if (piece.startsWith("/")) continue;
    if (piece === "{" || piece === "[") depth++;
    else if (piece === "}" || piece === "]") depth--;
    else if (depth === 1 && last === ":") {
      // A number at the very end may have lost digits, and so name another chat.
      const isWhole =
        /^["']/.test(piece) || (/^-?\d+$/.test(piece) && index + piece.length < text.length && text[index - 1] !== '"');
      if (isWhole) fields.push([unquote(beforeLast), unquote(piece)]);
    }
    [beforeLast, last] = [last, piece];
  }
  return fields;
}

function unquote(piece: string): string {
  try {
    return piece.startsWith('"') ? JSON.parse(piece) : piece.replace(/^'|'$/g, "");
  } catch {
    return "";
  }
}

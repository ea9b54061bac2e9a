import { bomb, damaged } from "../faults.ts";
import type { Layout, Type } from "./format.ts";
import type { Header } from "./header.ts";
import { characters, type Token } from "./tokens.ts";

/** Where the text and the words of a group go. */
export interface Destination {
  text?(text: string, group: Group): void;
  /** `isFirst` in its group, where a word may name another destination. */
  word?(word: string, value: number | undefined, group: Group, isFirst: boolean): void;
  /** `\*` marks a group that a reader may pass over. These are read all the same. */
  extras?: RegExp;
}

/** What a group inherits, and what ends with it. */
export interface Group {
  to: Destination;
  type: Type;
  layout: Layout;
  /** How many bytes follow each `\u`, for programs that know no Unicode. */
  standIns: number;
  /** What it stands in, which neither `\plain` nor `\pard` resets. */
  around: Pick<Type, "aside" | "link"> & {
    isInMargin?: boolean;
    isInShape?: boolean;
    field?: { instruction: string; hasResult?: boolean };
  };
  /** Where it starts in the file. */
  start: number;
  /** Its own, and not inherited. It is told where the group ends. */
  onEnd?: (end: number) => void;
}

export const nowhere: Destination = {};

const maxDepth = 1000;

/** Follows the groups of a document, and gives each one's destination its words and its decoded text. */
export function readGroups(tokens: Iterable<Token>, body: Destination, header: Header): void {
  const outer: Group[] = [];
  let group: Group = { to: body, type: {}, layout: {}, around: {}, standIns: 1, start: 0 };
  // Not yet decoded: a character may take several tokens.
  let bytes = "";
  let bytesToSkip = 0;
  let [isFirst, isExtra] = [false, false];

  function flush(): void {
    if (bytes) group.to.text?.(header.decode(bytes, group.type.font), group);
    [bytes, bytesToSkip] = ["", 0];
  }

  function obey(word: string, value: number | undefined): void {
    if (isExtra && !group.to.extras?.test(word)) group.to = nowhere;
    else if (word === "u") {
      group.to.text?.(String.fromCharCode(value ?? 0), group);
      bytesToSkip = group.standIns;
    } else if (word === "uc") group.standIns = Math.max(value ?? 1, 0);
    else if (characters.has(word)) group.to.text?.(characters.get(word) ?? "", group);
    else group.to.word?.(word, value, group, isFirst);
    isExtra = word === "*" && isFirst;
    isFirst &&= isExtra;
  }

  for (const token of tokens) {
    if (token.type === "bytes") {
      if (group.to.text) bytes += token.bytes.slice(bytesToSkip);
      bytesToSkip = Math.max(0, bytesToSkip - token.bytes.length);
      continue;
    }
    flush();
    if (token.type === "word") {
      obey(token.word, token.value);
      continue;
    }
    [isFirst, isExtra] = [token.type === "open", false];
    if (token.type === "close") {
      group.onEnd?.(token.at);
      group = outer.pop() ?? { ...group, onEnd: undefined };
    } else {
      if (outer.push(group) > maxDepth) throw bomb(`nests its groups more than ${maxDepth} deep`);
      group = { ...group, start: token.at, onEnd: undefined };
    }
  }
  flush();
  if (outer.length > 0) throw damaged();
}

/** Sends a group's text to `onEnd`, whole. */
export function gather(group: Group, onEnd: (text: string) => void, word?: Destination["word"]): void {
  let gathered = "";
  group.to = { text: (text) => (gathered += text), word };
  group.onEnd = () => onEnd(gathered);
}

import { Failure } from "@mediabus/core/failure";
import type { Kind } from "@mediabus/core/kind";
import type { Reading } from "@mediabus/core/reading";

/** How model families open and close their reasoning. A server that does not know a pair leaves it in the answer. */
const thoughtTags: readonly (readonly [open: string, close: string])[] = [
  ...["think", "thinking", "thought", "reasoning", "seed:think"].map((name) => [`<${name}>`, `</${name}>`] as const),
  ["[THINK]", "[/THINK]"],
  ["◁think▷", "◁/think▷"],
  ["<|begin_of_thought|>", "<|end_of_thought|>"],
  ["<|channel>thought", "<channel|>"],
  ["<|channel|>analysis", "<|channel|>final<|message|>"],
];

const controlToken = /<[|｜][^\s<>|｜]{1,30}[|｜]>/g;
const leadingTokens = new RegExp(`^(${controlToken.source})+(?! [a-z])`);
const lastToken = new RegExp(`(${controlToken.source}|<end_of_turn>|<turn\\|>)$`);
/** Qwen's speech models start each stretch with its language. */
const speechHeader = /(?:language (\w{1,20}))?<asr_text>/g;

/** Takes a model's reasoning and control tokens out of its answer. A tag that the answer only speaks of stays. */
export function withoutMarkup(reading: Reading, kind: Kind): Reading {
  if (kind === "document") return { ...reading, text: withoutLeadingThoughts(reading.text) };
  const answer = withoutThoughts(reading.text.trim());
  if (kind !== "audio") return { ...reading, text: unwrapped(answer) };
  const named = /^language (\w+)<asr_text>|^<\|([a-z]{2,3})\|>/.exec(answer);
  return {
    ...reading,
    text: spokenWords(unwrapped(answer)),
    language: reading.language ?? named?.[1] ?? named?.[2],
    segments: reading.segments?.map((segment) => ({ ...segment, text: spokenWords(segment.text) })),
  };
}

/** Nobody can say a control token or Whisper's mark for silence, so in a transcript each is markup wherever it stands. */
const spokenWords = (text: string): string =>
  text
    .replace(speechHeader, "\0")
    .replace(controlToken, "\0")
    .replaceAll("[BLANK_AUDIO]", "\0")
    .replace(/ ?\0[\0 ]*/g, " ");

/** A document may quote anything, so only a whole block at its very start is taken for the model's own. */
function withoutLeadingThoughts(text: string): string {
  const trimmed = text.trim();
  const hasBlock = thoughtTags.some(([open, close]) => trimmed.startsWith(open) && trimmed.includes(close));
  return hasBlock ? withoutThoughts(trimmed) : text;
}

function withoutThoughts(text: string): string {
  const ends = thoughtTags.flatMap(([open, close]) => endOfThoughts(text, open, close) ?? []);
  if (ends.length === 0) return text;
  const answer = text.slice(Math.min(...ends)).trim();
  if (!answer) throw onlyReasoning();
  return answer;
}

export const onlyReasoning = (): Failure =>
  new Failure("empty", "The model gave its reasoning but no answer. Choose another model.");

/** Many chat templates put the opening tag in the prompt, so that the answer has only the closing one. */
function endOfThoughts(text: string, open: string, close: string): number | undefined {
  const isOpened = text.startsWith(open);
  const first = text.indexOf(close);
  if (!isOpened) {
    const isClosed = first >= 0 && !text.slice(0, first).includes(open) && !isMention(text, first, close);
    return isClosed ? first + close.length : undefined;
  }
  // The reasoning may itself speak of the tag.
  for (let at = first, tries = 0; at >= 0 && tries < 20; at = text.indexOf(close, at + 1), tries++) {
    if (!isMention(text, at, close)) return at + close.length;
  }
  const startsSentence = /^ [a-z]/.test(text.slice(open.length));
  if (startsSentence) return undefined;
  return first >= 0 ? first + close.length : text.length;
}

/** Whether a tag stands as a word of a sentence, in quotes, or in a block of code. */
function isMention(text: string, at: number, tag: string): boolean {
  const before = text.slice(0, at);
  const after = text.slice(at + tag.length);
  const isInCode = before.split("```").length % 2 === 0;
  const isWord = /[^.!?。\s] $|[`([“‘„«]$/.test(before.slice(-2));
  return isInCode || isWord || /^[`"'”’»),.;]+(\s|$)/.test(after.slice(0, 8));
}

function unwrapped(text: string): string {
  let rest = text.replace(leadingTokens, "");
  for (let tokens = 0; tokens < 4; tokens++) {
    const [token] = lastToken.exec(rest.slice(-40)) ?? [];
    if (!token || isMention(rest, rest.length - token.length, token)) break;
    rest = rest.slice(0, -token.length).trimEnd();
  }
  const inner = /^<answer>(.*)<\/answer>$/s.exec(rest)?.[1] ?? rest;
  return inner.replace(/<\|begin_of_box\|>([^<]*)<\|end_of_box\|>/g, "$1");
}

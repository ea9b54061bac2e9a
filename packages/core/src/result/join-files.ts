import type { FileResult } from "../events/message-events.ts";
import type { Kind } from "../kind.ts";
import type { Loss } from "../loss.ts";
import { outcomeOf, type Verdict } from "../verdict.ts";
import { defuser } from "./defuse.ts";
import { fileLosses, isKeptOut, isLost } from "./file-losses.ts";
import { finalLosses } from "./final-losses.ts";
import { type Finding, isRead, remarksOf } from "./finding.ts";
import { cutLosses, type Passage, passagesOf, textOf, within } from "./passages.ts";
import { unreadLoss, whyUnread } from "./why-unread.ts";

interface Opening {
  losses?: Loss[];
  verdict?: Verdict;
}

interface FoundFile {
  filename: string;
  kind?: Kind;
  found: Finding;
  inside?: Opening;
}

/** What the jobs for a document's contents have found. */
export interface FoundFiles extends Opening {
  files: FoundFile[];
}

const gap = "\n\n";
const withoutHeadings = defuser(String.raw`#+\s*File:|\[ ?Not read\b`);

/** A document's own text, then each file's under its name. They share `maxChars`, so that a long one crowds none out. */
export function joinFiles(document: Finding, contents: FoundFiles, maxChars = Infinity): Finding {
  const own = opened(document, contents);
  if (contents.files.length === 0)
    return own.passages.length > 0 ? own : { ...own, verdict: own.verdict ?? blankVerdict(own, []) };

  const files = contents.files.map((file) => ({ ...file, found: opened(file.found, file.inside) }));
  const all = [own, ...files.map(({ found }) => found)];
  const attempts = [
    ...own.attempts,
    ...files.flatMap(({ found }, file) => found.attempts.map((attempt) => ({ ...attempt, file }))),
  ];
  const read = all.filter(isRead);
  if (read.length === 0) return { ...own, verdict: blankVerdict(own, files), files: files.map(resultOf), attempts };

  const headings = files.map(headingOf);
  const room = maxChars - headings.reduce((sum, heading) => sum + heading.length + 2 * gap.length, 0);
  const [ownText, ...texts] = within(all.map(passageOf), { maxChars: Math.max(room, 0) });
  const [ownLosses = [], ...losses] = [ownText, ...texts].map((kept, index) => lossesOf(all[index], kept));
  let whole = ownText?.text ?? "";
  const results = files.map((file, index): FileResult => {
    if (!headings[index]) return resultOf(file);
    const before = whole && whole + gap;
    whole = before + [headings[index], texts[index]?.text].filter(Boolean).join(gap);
    const isPartial = !file.found.verdict && Boolean(losses[index]?.length);
    return { ...resultOf(file), ...(isPartial && { partial: true }), offset: before.length };
  });
  const named = files.map(({ filename, found }, index) => ({ filename, ...found, losses: losses[index] ?? [] }));
  return {
    passages: passagesOf("document", whole),
    model: [...new Set(all.flatMap(({ model }) => model?.split(" + ") ?? []))].join(" + "),
    cached: read.every(({ cached }) => cached) || undefined,
    codes: all.flatMap(({ codes = [] }) => codes),
    pageCount: own.pageCount,
    pages: pagesOf(own, ownText?.text.length ?? 0),
    files: results,
    losses: [...ownLosses, ...fileLosses(named)],
    notices: remarksOf(...all).notices,
    attempts,
  };
}

/** A file with what came of looking inside it. One that has no text of its own fails if that did. */
function opened(found: Finding, { losses = [], verdict }: Opening = {}): Finding {
  if (verdict && found.passages.length === 0)
    return { ...found, verdict: isLost(found.verdict) ? found.verdict : verdict };
  const unread = verdict ? [unreadLoss("unreadFile", "Any files inside it", verdict)] : [];
  return { ...found, ...remarksOf(found, { losses: [...losses, ...unread] }) };
}

/** Why nothing at all was read: the most telling of the reasons. */
function blankVerdict(own: Finding, files: FoundFile[]): Verdict {
  if (isLost(own.verdict)) return own.verdict;
  const lost = files.flatMap(({ filename, found: { verdict } }) =>
    isLost(verdict) ? { ...verdict, message: `${filename}: ${verdict.message}` } : [],
  );
  const [damage] = [own, ...files.map(({ found }) => found)].flatMap(({ losses = [] }) => losses);
  return (
    lost.find((verdict) => outcomeOf(verdict) === "failed") ??
    lost.find((verdict) => !isKeptOut(verdict)) ??
    lost[0] ??
    (damage ? { reason: "unreadable", message: damage.message } : { reason: "empty", message: "It holds no text." })
  );
}

/** What the config keeps out of a chat has none. */
function headingOf({ filename, found: { verdict } }: FoundFile): string {
  if (isKeptOut(verdict)) return "";
  return `# File: ${filename}${verdict ? `${gap}[Not read: ${whyUnread(verdict.reason)}]` : ""}`;
}

function passageOf({ passages }: Finding): Passage {
  return { of: "document", text: withoutHeadings(textOf(passages)) };
}

function lossesOf(found: Finding | undefined, kept: Passage | undefined): Loss[] {
  if (!found || !kept) return [];
  const unread = isLost(found.verdict) ? [unreadLoss("unreadFile", "Its text", found.verdict)] : [];
  const losses = finalLosses(found);
  return [...unread, ...losses, ...cutLosses([kept], losses.length === 0)];
}

/** Each escape moves the pages after it. */
function pagesOf({ pages, passages }: Finding, keptChars: number): Finding["pages"] {
  const text = textOf(passages);
  const hasEscapes = withoutHeadings(text) !== text;
  return pages
    ?.map((page) => (hasEscapes ? { ...page, offset: withoutHeadings(text.slice(0, page.offset)).length } : page))
    .filter(({ offset }) => offset <= keptChars);
}

function resultOf({ filename, kind, found: { verdict } }: FoundFile): FileResult {
  return { filename, kind, outcome: verdict ? outcomeOf(verdict) : "ok", reason: verdict?.reason };
}

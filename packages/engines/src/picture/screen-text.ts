import { type Loss, timeInWords } from "@mediabus/core/loss";
import type { Ocr } from "@mediabus/core/reading";
import { lossesOver, type Span } from "@mediabus/media/losses";
import type { Video } from "@mediabus/media/video/inspect";
import { findScreens, type Screen } from "@mediabus/media/video/screens";
import { unreadCode } from "../ocr/codes.ts";
import { decode } from "../ocr/decode.ts";
import { doubtedWords } from "../ocr/doubts.ts";
import { readPixels, type TextReading } from "../ocr/read.ts";
import { outOfTime, type PacedWorkspace, unlessWrappedUp } from "../pacing.ts";

/** Moving footage is looked at this often at first, and then between any two looks whose text differs. */
const [maxEvenLooks, leastEvenSeconds, leastGapSeconds] = [16, 2, 1];

const tooLongToSearch: Loss = {
  code: "unreadFrames",
  message: "Only some of this long video's frames were looked at, so text that shows briefly may be missing.",
};
const illegibleLines: Loss = {
  code: "unreadText",
  message: "Some lines on the screen could not be read: they are blurred, or in another script.",
};

/** The text of each of a video's screens, once, with the time when it first shows. */
export async function readScreens(
  video: Video,
  searchMs: number | undefined,
  workspace: PacedWorkspace,
): Promise<TextReading> {
  const { pace } = workspace;
  const patience = searchMs === undefined ? undefined : AbortSignal.timeout(Math.ceil(searchMs));
  const { screens, isThorough, unseenFrom } = await findScreens(
    video,
    { patience, onProgress: () => pace?.progress() },
    workspace,
  );
  const read = new Map<Screen, TextReading>();
  const planned = firstLooks(screens);
  const choose = (): Screen | undefined => planned.find((screen) => !read.has(screen)) ?? betweenChanges(screens, read);
  let next = choose();
  for (; next; next = choose()) {
    const reading = await unlessWrappedUp(readScreen(next, workspace), workspace);
    if (!reading || pace?.wrapUp.aborted) break;
    read.set(next, reading);
  }

  const readings = screens.flatMap((screen) => {
    const reading = read.get(screen);
    return reading ? { ...reading, ...screen, start: Number(screen.seconds.toFixed(3)) } : [];
  });
  const ocr = withoutRepeats(readings);
  const end = video.durationSeconds;
  const unread = [
    ...(next ? unreadSpans(screens, read, unseenFrom ?? end) : []),
    ...(unseenFrom === undefined ? [] : [{ start: unseenFrom, end }]),
  ];
  const losses = lossesOver(unread, outOfTime("unreadFrames", "Some of the video's screens were not read"));
  // Footage in which no text was met is not thought to hide any.
  if (ocr.text && !isThorough) losses.push(tooLongToSearch);
  for (const loss of [illegibleLines, doubtedWords, unreadCode]) {
    // A frame in motion is blurred as a matter of course, but any mark in the text needs its loss.
    const marred = readings.filter(
      ({ heldSeconds, losses }) =>
        (heldSeconds > 0 || loss === doubtedWords) && losses.some(({ code }) => code === loss.code),
    );
    losses.push(
      ...lossesOver(
        marred.map(({ start, heldSeconds }) => ({ start, end: start + heldSeconds })),
        loss,
      ),
    );
  }
  const codes = readings.flatMap(({ codes, start }) => codes.map((code) => ({ ...code, start })));
  const firstShown = codes.filter(({ text }, index) => codes.findIndex((code) => code.text === text) === index);
  return { ocr, codes: firstShown, notices: readings.find(({ notices }) => notices.length > 0)?.notices ?? [], losses };
}

async function readScreen({ path, scale }: Screen, workspace: PacedWorkspace): Promise<TextReading> {
  const decoded = await decode({ path, contentType: "image/jpeg", bytes: 0 }, workspace);
  return readPixels({ ...decoded, scale: decoded.scale / scale, isUpright: true }, workspace);
}

/** Each run of screens that were not read, up to the next that was. */
function unreadSpans(screens: readonly Screen[], read: ReadonlyMap<Screen, TextReading>, endSeconds: number): Span[] {
  const changes = screens.filter(
    (screen, index) => read.has(screen) !== (index === 0 || read.has(screens[index - 1] as Screen)),
  );
  return changes.flatMap((screen, index) =>
    read.has(screen) ? [] : { start: screen.seconds, end: changes[index + 1]?.seconds ?? endSeconds },
  );
}

/** The screens that stay, longest first, and then some from all along. */
function firstLooks(screens: readonly Screen[]): Screen[] {
  const held = screens.filter(({ heldSeconds }) => heldSeconds > 0).sort((a, b) => b.heldSeconds - a.heldSeconds);
  const step = Math.max((screens.at(-1)?.seconds ?? 0) / maxEvenLooks, leastEvenSeconds);
  const stretchOf = (screen: Screen | undefined): number => Math.floor((screen?.seconds ?? -step) / step);
  const even = screens.filter((screen, index) => stretchOf(screen) > stretchOf(screens[index - 1]));
  return [...held, ...even, ...screens.slice(-1)];
}

/** The middle of the longest unread stretch whose two ends have different text. */
function betweenChanges(screens: readonly Screen[], read: ReadonlyMap<Screen, TextReading>): Screen | undefined {
  const marks = screens.flatMap((screen, index) => {
    const ocr = read.get(screen)?.ocr;
    return ocr ? { index, screen, text: keyOf(ocr.text) } : [];
  });
  const gaps = marks.flatMap((from, mark) => {
    const to = marks[mark + 1];
    if (!to || to.index === from.index + 1 || to.text === from.text) return [];
    const seconds = to.screen.seconds - from.screen.seconds - from.screen.heldSeconds;
    return seconds > leastGapSeconds ? { seconds, middle: screens[(from.index + to.index) >> 1] } : [];
  });
  return gaps.sort((a, b) => b.seconds - a.seconds)[0]?.middle;
}

/** Only names a screen that has been shown before. Leaves out the rows that stay from one screen to the next, as in scrolling. */
function withoutRepeats(readings: readonly (TextReading & { start: number })[]): Ocr {
  const firstShown = new Map<string, number>();
  let before: string[] = [];
  const news = readings.flatMap(({ ocr, start }) => {
    const rows = ocr.text.split("\n");
    const keys = rows.map(keyOf).filter(Boolean);
    const screenKey = keys.join();
    if (keys.length === 0 || screenKey === before.join()) return [];
    const [earlier, stayed] = [firstShown.get(screenKey), before];
    before = keys;
    if (earlier !== undefined) return { text: `(the screen of ${timeInWords(earlier)} again)`, lines: [], start };
    firstShown.set(screenKey, start);
    // A row with no letters is a gap or the rule under a table's head, and goes with the row above it.
    const isFresh = (index: number): boolean => {
      const key = keyOf(rows[index] ?? "");
      return key ? !stayed.includes(key) : index > 0 && isFresh(index - 1);
    };
    const text = rows
      .filter((_, index) => isFresh(index))
      .join("\n")
      .trim();
    const lines = ocr.lines.filter((line) => keyOf(text).includes(keyOf(line.text)));
    return text ? { text, lines, start } : [];
  });
  return {
    engine: readings[0]?.ocr.engine ?? "",
    // A table must start its line.
    text: news.map(({ text, start }) => `[${timeInWords(start)}]${/^[|#]/.test(text) ? "\n" : " "}${text}`).join("\n"),
    lines: news.flatMap(({ lines, start }) => lines.map((line) => ({ ...line, start }))),
  };
}

/** Two readings of one text often differ in spaces and small marks. Those of a number are part of what it says. */
function keyOf(text: string): string {
  return (
    text
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}\p{Sc}%]|[-−+<>.,:/](?=\p{Sc}?\d)/gu)
      ?.join("") ?? ""
  );
}

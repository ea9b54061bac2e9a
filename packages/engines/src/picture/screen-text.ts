import type { Loss } from "@mediabus/core/loss";
import type { Ocr } from "@mediabus/core/reading";
import type { Video } from "@mediabus/media/video/inspect";
import { findScreens, type Screen } from "@mediabus/media/video/screens";
import type { Workspace } from "@mediabus/media/workspace";
import { decode } from "./decode.ts";
import { type Rows, readRows, type TextReading, textOf } from "./ocr.ts";

/** Moving footage is looked at this often at first, and then between any two looks whose text differs. */
const [maxEvenLooks, leastEvenSeconds, leastGapSeconds] = [16, 2, 1];

/** The text of each of a video's screens, once, with the time when it first shows. No screen is begun after `patienceMs`. */
export async function readScreens(video: Video, patienceMs: number, workspace: Workspace): Promise<TextReading> {
  const endsAt = Date.now() + patienceMs;
  const { screens, scale, isThorough } = await findScreens(video, workspace);
  const read = new Map<Screen, Rows>();
  const planned = firstLooks(screens);
  const choose = (): Screen | undefined => planned.find((screen) => !read.has(screen)) ?? betweenChanges(screens, read);
  let next = choose();
  for (; next && (read.size === 0 || Date.now() < endsAt); next = choose()) {
    const decoded = await decode({ path: next.path, contentType: "image/jpeg", bytes: 0 }, workspace);
    read.set(next, await readRows({ ...decoded, scale: decoded.scale / scale, isUpright: true }, workspace));
  }

  const readings = screens.flatMap((screen) => {
    const reading = read.get(screen);
    const [start, end] = [screen.seconds, screen.seconds + screen.heldSeconds].map((time) =>
      Number(time.toFixed(3)),
    ) as [number, number];
    return reading ? { ...reading, start, end, isHeld: screen.heldSeconds > 0 } : [];
  });
  const ocr = withoutRepeats(readings);
  // Footage in which no text was met is not thought to hide any.
  const isPartial = ocr.text ? next || !isThorough : next?.heldSeconds;
  // A frame in motion is blurred as a matter of course.
  const illegible = readings.find(({ isHeld, losses }) => isHeld && losses.length > 0);
  const losses: Loss[] = [];
  if (isPartial) {
    const message = `Only ${read.size} of the video's screens were read, so some of the text on them may be missing.`;
    losses.push({ code: "unreadFrames", message });
  }
  if (illegible)
    losses.push(...illegible.losses.map((loss) => ({ ...loss, start: illegible.start, end: illegible.end })));
  return { ocr, notices: readings[0]?.notices ?? [], losses };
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
function betweenChanges(screens: readonly Screen[], read: ReadonlyMap<Screen, Rows>): Screen | undefined {
  const marks = screens.flatMap((screen, index) => {
    const rows = read.get(screen)?.rows;
    return rows ? { index, screen, text: keyOf(textOf(rows)) } : [];
  });
  const gaps = marks.flatMap((from, mark) => {
    const to = marks[mark + 1];
    if (!to || to.index === from.index + 1 || to.text === from.text) return [];
    const seconds = to.screen.seconds - from.screen.seconds - from.screen.heldSeconds;
    return seconds > leastGapSeconds ? { seconds, middle: screens[(from.index + to.index) >> 1] } : [];
  });
  return gaps.sort((a, b) => b.seconds - a.seconds)[0]?.middle;
}

/** Leaves out a screen that has been shown before, and the rows that stay from one screen to the next, as in scrolling. */
function withoutRepeats(readings: readonly (Rows & { start: number })[]): Ocr {
  const shown = new Set<string>();
  let before: string[] = [];
  const news = readings.flatMap(({ rows, start }) => {
    const keys = rows.map((row) => keyOf(textOf([row])));
    const fresh = shown.has(keys.join("\n")) ? [] : rows.filter((_, index) => !before.includes(keys[index] ?? ""));
    shown.add(keys.join("\n"));
    if (rows.length > 0) before = keys;
    return fresh.length > 0 ? { rows: fresh, start } : [];
  });
  return {
    engine: readings[0]?.engine ?? "",
    text: news.map(({ rows, start }) => `[${clock(start)}] ${textOf(rows)}`).join("\n"),
    lines: news.flatMap(({ rows, start }) => rows.flat().map((line) => ({ ...line, start }))),
  };
}

/** Two readings of one text often differ in spaces and small marks. */
function keyOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, "");
}

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

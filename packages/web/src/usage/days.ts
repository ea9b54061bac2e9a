import type { UsageReport } from "@mediabus/core/api/usage-operation";

export type Day = UsageReport["days"][number];

const dayMs = 86_400_000;

/** The last so many UTC days, oldest first. */
export function lastDays(count: number, now = Date.now()): string[] {
  return Array.from({ length: count }, (_, index) =>
    new Date(now - (count - 1 - index) * dayMs).toISOString().slice(0, 10),
  );
}

/** A report leaves out the days with no usage, which a plot needs. */
export function everyDay(days: string[], used: Day[]): Day[] {
  return days.map((day) => used.find((some) => some.day === day) ?? { day, messages: 0, costUsd: 0 });
}

/** The top of a plot's axis: a round number whose half is round too, and whole where `least` is 2. */
export function axisTop(highest: number, least: number): number {
  const reach = Math.max(highest, least);
  const power = 10 ** Math.floor(Math.log10(reach));
  return power * ([1, 2, 4, 6, 8].find((step) => step * power >= reach) ?? 10);
}

export function dayName(day: string): string {
  return new Date(day).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
}

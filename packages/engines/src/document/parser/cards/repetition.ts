import { timeOf } from "./fields.ts";

const periods: Record<string, string> = {
  HOURLY: "hour",
  DAILY: "day",
  WEEKLY: "week",
  MONTHLY: "month",
  YEARLY: "year",
};
const days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const ordinals: Record<string, string> = { 1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", "-1": "last" };

/** A rule in words. A part that we have none for stays as it is. */
export function repetitionOf(rule: string): string {
  const parts = new Map(rule.split(";").map((part) => part.split("=") as [string, string | undefined]));
  const [period, interval = "1"] = [periods[parts.get("FREQ") ?? ""], parts.get("INTERVAL")];
  if (typeof period !== "string") return rule;
  const rest = [...parts].flatMap(([key, value = ""]) => {
    if (/^(?:FREQ|INTERVAL|WKST|)$/.test(key)) return [];
    if (key === "COUNT") return `${value} times`;
    if (key === "UNTIL") return `until ${timeOf(value)}`;
    if (key === "BYDAY") return `on ${value.split(",").map(dayOf).join(" and ")}`;
    if (key === "BYMONTH") return `in month ${value}`;
    return key === "BYMONTHDAY" && !value.includes("-") ? `on day ${value}` : `${key}=${value}`;
  });
  return [interval === "1" ? `every ${period}` : `every ${interval} ${period}s`, ...rest].join(", ");
}

/** "the last Friday" for `-1FR`. */
function dayOf(code: string): string {
  const [day, place] = [days.find((name) => code.endsWith(name.slice(0, 2).toUpperCase())), code.slice(0, -2)];
  const ordinal = ordinals[Number(place)];
  return day && !place ? day : day && ordinal ? `the ${ordinal} ${day}` : code;
}

import type { VNode } from "preact";
import { count, dollars } from "../format.ts";
import { axisTop, type Day, dayName } from "./days.ts";

export type Measure = "messages" | "costUsd";

const measures = {
  messages: { name: "Messages", least: 2, write: (value: number) => value.toLocaleString() },
  costUsd: { name: "Cost", least: 0.001, write: dollars },
};

export function Plot({ days, measure }: { days: Day[]; measure: Measure }): VNode {
  const { name, least, write } = measures[measure];
  const highest = Math.max(...days.map((day) => day[measure]));
  const top = axisTop(highest, least);
  const named = [days[0], days[Math.floor(days.length / 2)], days.at(-1)].flatMap((day) => day ?? []);
  return (
    <div
      class="plot"
      role="img"
      aria-label={`${name} by day, at most ${write(highest)}. The table below has the figures.`}
    >
      <div class="scale figures">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{write(value)}</span>
        ))}
      </div>
      <div class="bars">
        {days.map((day, index) => (
          <div key={day.day} class={index < days.length / 2 ? "early" : "late"}>
            {day[measure] > 0 && <i style={{ height: `${(day[measure] / top) * 100}%` }} />}
            <span class="tip">
              <strong>{dayName(day.day)}</strong> {count(day.messages, "message")} · {dollars(day.costUsd)}
            </span>
          </div>
        ))}
      </div>
      <div class="dates">
        {named.map(({ day }) => (
          <span key={day}>{dayName(day)}</span>
        ))}
      </div>
    </div>
  );
}

import type { UsageReport } from "@mediabus/core/api/usage-operation";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { operate } from "../api/routes.ts";
import { dollars } from "../format.ts";
import { useLoaded } from "../hooks/use-loaded.ts";
import { Choice } from "../parts/choice.tsx";
import { Blank, OnceLoaded } from "../parts/states.tsx";
import { Title } from "../parts/title.tsx";
import { type Day, dayName, everyDay, lastDays } from "./days.ts";
import { type Measure, Plot } from "./plot.tsx";

const spans = [7, 30, 90].map((value) => ({ value, label: `${value} days` }));
const measures = [
  { value: "messages", label: "Messages" },
  { value: "costUsd", label: "Cost" },
] as const;

export function UsageView(): VNode {
  const [span, setSpan] = useState(30);
  const loaded = useLoaded(
    async ({ signal }) => {
      const days = lastDays(span);
      const report = await operate("usage", { since: days[0] }, { signal });
      return { report, days: everyDay(days, report.days) };
    },
    [span],
  );
  return (
    <>
      <div class="heading">
        <div class="grow">
          <Title text="Usage" />
          <p class="muted">By UTC day. Costs follow the prices in the server's config.</p>
        </div>
        <Choice label="Period" options={spans} value={span} onChange={setSpan} />
      </div>
      <OnceLoaded loaded={loaded}>
        {({ report, days }) =>
          report.days.length > 0 ? (
            <Report report={report} days={days} />
          ) : (
            <Blank icon="usage" title={`No usage in the last ${days.length} days`}>
              <p>A message counts once it has been read.</p>
            </Blank>
          )
        }
      </OnceLoaded>
    </>
  );
}

function Report({ report, days }: { report: UsageReport; days: Day[] }): VNode {
  const [measure, setMeasure] = useState<Measure>("messages");
  const totals = {
    Messages: report.messages.toLocaleString(),
    Cost: dollars(report.costUsd),
    "Messages today": (days.at(-1)?.messages ?? 0).toLocaleString(),
    "Cost today": dollars(days.at(-1)?.costUsd ?? 0),
  };
  return (
    <>
      <dl class="totals">
        {Object.entries(totals).map(([name, value]) => (
          <div key={name} class="card">
            <dt class="muted small-print">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <section class="card padded stack">
        <div class="row spread">
          <h2>By day</h2>
          <Choice label="Measure" options={measures} value={measure} onChange={setMeasure} />
        </div>
        <Plot days={days} measure={measure} />
        <details>
          <summary>As a table</summary>
          <Sums
            head={["Day", "Messages"]}
            rows={report.days.toReversed().map(({ day, messages, costUsd }) => [dayName(day), messages, costUsd])}
          />
        </details>
      </section>
      <section class="card padded stack">
        <h2>By model</h2>
        {report.models.length > 0 ? (
          <Sums
            head={["Model", "Calls"]}
            rows={report.models.map(({ model, calls, costUsd }) => [model, calls, costUsd])}
          />
        ) : (
          <p class="muted">
            No model with a <code>price</code> was called.
          </p>
        )}
      </section>
    </>
  );
}

function Sums({
  head,
  rows,
}: {
  head: [string, string];
  rows: [name: string, count: number, costUsd: number][];
}): VNode {
  return (
    <table class="sums figures">
      <thead>
        <tr>
          {[...head, "Cost"].map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, count, costUsd]) => (
          <tr key={name}>
            <td>{name}</td>
            <td>{count.toLocaleString()}</td>
            <td>{dollars(costUsd)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

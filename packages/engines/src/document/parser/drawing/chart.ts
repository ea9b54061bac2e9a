import { type Look, shown } from "../look.ts";
import { numberFormat } from "../number-format.ts";
import type { XmlElement } from "../package/element.ts";
import { type Canvas, writeTextBody } from "./text.ts";

/** By the number of the point. A chart may have gaps. */
type Values = Map<number, string>;

interface Series {
  name: string;
  labels: Values;
  /** Its values, and those that go with them, by what follows its name in the head of their column. */
  columns: [ending: string, values: Values][];
  isScatter: boolean;
}

/** A chart is its titles, and a table for each set of series that share their labels. */
export function writeChart(canvas: Canvas, { concealment }: Look): void {
  const { part, output } = canvas;
  const chart = part.xml();
  const look = { concealment };
  const startsIn1904 = chart.child("date1904")?.flag("val") ?? false;
  const read = (holder: XmlElement | undefined): Values => valuesIn(holder, startsIn1904);
  output.endParagraph({ isLast: true });
  for (const title of chart.findAll("title")) {
    const rich = title.find("rich");
    if (rich) writeTextBody(rich, canvas, { look });
    else output.paragraph([shown(title.find("v")?.text ?? "", look)]);
  }

  const all = [
    ...chart.findAll("ser").map((series) => seriesOf(series, read)),
    ...chart.findAll("series").map((series) => newerSeriesOf(series, chart, read)),
  ];
  const filled = all.filter(({ columns }) => columns.some(([, values]) => values.size > 0));
  // A workbook's chart need not store its values, which stand in its sheets.
  if (filled.length < all.length && part.related("package", "oleObject").length > 0) {
    output.lose("unreadContent", "A chart does not hold all its values, and those were not read.");
  }
  for (const alike of Map.groupBy(filled, ({ labels }) => [...labels].join("\n")).values()) {
    const { labels = new Map(), isScatter } = alike[0] ?? {};
    const columns = alike.flatMap(({ name, columns }) =>
      columns.map(([ending, values]) => ({ head: name + ending, values })),
    );
    const points = [...new Set(columns.flatMap(({ values }) => [...values.keys()]).concat([...labels.keys()]))].sort(
      (a, b) => a - b,
    );
    const writeRow = (cells: (string | undefined)[]): void => {
      for (const cell of cells) output.cell([shown(cell ?? "", look)]);
      output.endRow();
    };
    output.startTable();
    writeRow([isScatter ? "Chart: x" : "Chart", ...columns.map(({ head }) => head)]);
    for (const point of points) {
      writeRow([
        labels.size > 0 ? labels.get(point) : `${point + 1}`,
        ...columns.map(({ values }) => values.get(point)),
      ]);
    }
    output.endTable();
  }
}

function seriesOf(series: XmlElement, read: (holder?: XmlElement) => Values): Series {
  const values = read(series.child("val") ?? series.child("yVal"));
  const errors = series.all("errBars").flatMap((bars): Series["columns"] => {
    const [kind, amount] = [bars.child("errValType")?.get("val"), bars.child("val")?.get("val")];
    const sides = bars.child("errBarType")?.get("val") ?? "both";
    const name = ` ${bars.child("errDir")?.get("val") === "x" ? "x error" : "error"}`;
    if (kind === "fixedVal" || kind === "percentage") {
      const each = `${amount}${kind === "percentage" ? "%" : ""}`;
      return [[`${name} ${sides === "both" ? "±" : sides}`, new Map([...values.keys()].map((point) => [point, each]))]];
    }
    return ["plus", "minus"].flatMap((side) =>
      sides === "both" || sides === side ? [[`${name} ${side}`, read(bars.child(side))]] : [],
    );
  });
  const more: Series["columns"] = [[" size", read(series.child("bubbleSize"))], ...errors];
  return {
    name: nameOf(series),
    labels: read(series.child("cat") ?? series.child("xVal")),
    columns: [["", values], ...more.filter(([, { size }]) => size > 0)],
    isScatter: series.child("yVal") !== undefined,
  };
}

/** Waterfalls, treemaps and the like keep their data apart from their series. */
function newerSeriesOf(series: XmlElement, chart: XmlElement, read: (holder?: XmlElement) => Values): Series {
  const id = series.child("dataId")?.get("val");
  const data = chart
    .child("chartData")
    ?.all("data")
    .find((one) => one.get("id") === id);
  return {
    name: nameOf(series),
    labels: read(data?.child("strDim")),
    columns: [["", read(data?.child("numDim"))]],
    isScatter: false,
  };
}

function nameOf(series: XmlElement): string {
  const name = series
    .child("tx")
    ?.findAll("v")
    .map(({ text }) => text)
    .join(" ");
  return name || `Series ${(series.child("idx")?.number("val") ?? 0) + 1}`;
}

/** Labels may have levels, the innermost first. An outer one is given only where it starts: "North / Apples". */
function valuesIn(holder: XmlElement | undefined, startsIn1904: boolean): Values {
  if (!holder) return new Map();
  const levels = holder.findAll("lvl");
  const isNumeric = holder.name === "numDim" || (holder.find("numCache") ?? holder.find("numLit")) !== undefined;
  const [inner = new Map(), ...outer] = (levels.length > 0 ? levels : [holder]).map((level): Values => {
    const show = numberFormat(level.get("formatCode") ?? level.find("formatCode")?.text, startsIn1904);
    return new Map(
      level.findAll("pt").map((point) => {
        const text = point.text.trim();
        const value = isNumeric && text ? Number(text) : Number.NaN;
        return [point.number("idx") ?? 0, (Number.isFinite(value) && show(value)) || text];
      }),
    );
  });
  const current: string[] = [];
  for (const [point, label] of outer.length > 0 ? inner : []) {
    for (const [at, level] of outer.entries()) current[at] = level.get(point) ?? current[at] ?? "";
    inner.set(point, [label, ...current].filter(Boolean).reverse().join(" / "));
  }
  return inner;
}

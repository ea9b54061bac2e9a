// The lines that join a slide's shapes, as in an organisation chart.
import type { Inline } from "../../writer/model.ts";
import type { Output } from "./output.ts";
import type { Shape } from "./shapes.ts";

export interface Connector {
  /** The ids of the shapes at its ends. */
  from?: string;
  to?: string;
  pointsBack: boolean;
  pointsOn: boolean;
}

/** Has `writeAll` write the shapes, and then lists what is joined. A name keeps its marks, so what is concealed stays so. */
export function writeConnected(
  shapes: Shape[],
  connectors: Connector[],
  output: Output,
  writeAll: (shapes: Shape[]) => void,
): void {
  const ids = new Set(connectors.flatMap(({ from, to }) => [from, to]));
  const names = new Map<string | undefined, Inline[]>();
  writeAll(
    shapes.map((shape): Shape => {
      const { id, write, isTable } = shape;
      if (!id || !write || isTable || !ids.has(id)) return shape;
      return { ...shape, write: (look) => void names.set(id, onOneLine(output.record(() => write(look)))) };
    }),
  );
  for (const { from, to, pointsBack, pointsOn } of connectors) {
    const [start = [], end = []] = (pointsBack && !pointsOn ? [to, from] : [from, to]).map((id) => names.get(id));
    if (start.length === 0 || end.length === 0) continue;
    const sign = pointsBack && pointsOn ? "↔" : pointsBack || pointsOn ? "→" : "—";
    output.bullet([...start, { text: ` ${sign} ` }, ...end]);
  }
}

function onOneLine(inlines: Inline[]): Inline[] {
  const isShown = (inline: Inline | undefined): boolean =>
    inline !== undefined && (!("text" in inline) || inline.text.trim() !== "");
  const end = inlines.findLastIndex(isShown);
  return inlines
    .filter((inline, at) => at <= end && (isShown(inline) || isShown(inlines[at - 1])))
    .map((inline) => ("text" in inline ? { ...inline, text: inline.text.replace(/\s+/g, " ") } : inline));
}

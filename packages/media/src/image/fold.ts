/** Taller than any phone's screen, and so a scrolling capture. */
const tallRatio = 3;
const gutterPixels = 16;

export function isElongated({ width, height }: { width: number; height: number }): boolean {
  return Math.max(width / height, height / width) > tallRatio;
}

/**
 * Vendors shrink a picture by its longer side, which blurs the text of a long screenshot. Set in columns, it is nearly
 * square and keeps its detail. The columns overlap, so a line that one cuts is whole in the next.
 */
export function foldIntoColumns(width: number, height: number): { filter: string; layout: string } | undefined {
  if (height <= width * tallRatio) return undefined;

  const count = Math.min(Math.round(Math.sqrt(height / width)), 16);
  const overlap = Math.ceil(width / 12);
  const columnHeight = Math.ceil((height + (count - 1) * overlap) / count);
  const columns = Array.from({ length: count }, (_, index) => {
    const top = Math.min(index * (columnHeight - overlap), height - columnHeight);
    return `[in${index}]crop=iw:${columnHeight}:0:${top},pad=iw+${gutterPixels}:ih[column${index}]`;
  });
  const labels = (name: string): string => columns.map((_, index) => `[${name}${index}]`).join("");
  return {
    filter: `split=${count}${labels("in")};${columns.join(";")};${labels("column")}hstack=${count}`,
    layout:
      `This is one tall picture, cut into ${count} columns that overlap slightly. Read each column from top to ` +
      "bottom, from left to right, and describe it as the one picture that it is.",
  };
}

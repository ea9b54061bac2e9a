export function printTable(header: string[], rows: (string | number)[][]) {
  for (const cells of [header, header.map(() => "---"), ...rows]) console.log(`| ${cells.join(" | ")} |`);
  console.log();
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

export const median = (values: number[]) => quantile(values, 0.5);

/** How long `work` takes, in milliseconds. */
export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

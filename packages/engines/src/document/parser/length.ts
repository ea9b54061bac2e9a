export const twipsPerInch = 1440;

const perInch = new Map(Object.entries({ in: 1, cm: 2.54, mm: 25.4, pt: 72, pc: 6, px: 96 }));

/** A length with its unit, as CSS, VML and OpenDocument write it. */
export function inchesOf(length = ""): number | undefined {
  const inches = Number.parseFloat(length) / (perInch.get(length.trim().slice(-2)) ?? Number.NaN);
  return Number.isFinite(inches) ? inches : undefined;
}

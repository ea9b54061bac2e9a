import * as z from "zod";

/** A record as some release stored it, before it has been checked. */
export type Unchecked = Record<string, unknown>;

/** A schema that also reads what earlier releases stored, which `update` gives today's shape. */
export function withEarlier<Schema extends z.ZodType>(
  schema: Schema,
  update: (stored: Unchecked) => Unchecked,
): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => (typeof value === "object" && value ? update(value as Unchecked) : value), schema);
}

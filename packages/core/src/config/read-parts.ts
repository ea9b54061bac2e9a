import * as z from "zod";
import { inlineKey, notRead } from "./file-parts.ts";

// A whole OpenClaw config can be used as it is. Its other sections may name files and variables that are not here, so
// `$include` and `${VARIABLE}` are resolved only where the schema says that we read.

export type Schema = z.core.$ZodType;
export type Path = (string | number)[];

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Copies a list or an object, with `change` applied to each member that `schema` reads. */
export function mapRead(
  value: unknown,
  schema: Schema,
  change: (member: unknown, schema: Schema, key: string | number) => unknown,
): unknown {
  const changed = (member: unknown, key: string | number): unknown => {
    const inner = memberOf(schema, key);
    return inner && inner !== inlineKey && inner !== notRead ? change(member, inner, key) : member;
  };
  if (Array.isArray(value)) return value.map(changed);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, changed(member, key)]));
}

function memberOf(schema: Schema, key: string | number): Schema | undefined {
  if (schema instanceof z.ZodObject) return Object.hasOwn(schema.shape, key) ? bare(schema.shape[key]) : undefined;
  if (schema instanceof z.ZodArray) return bare(schema.element);
  if (schema instanceof z.ZodRecord) return bare(schema.valueType);
  if (schema instanceof z.ZodUnion) return schema.options.map((option) => memberOf(option, key)).find(Boolean);
  return schema instanceof z.ZodUnknown ? schema : undefined;
}

function bare(schema: Schema): Schema {
  const isWrapped =
    schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault;
  return isWrapped ? bare(schema.unwrap()) : schema;
}

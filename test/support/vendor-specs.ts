import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { parse } from "yaml";
import { sharedPath } from "./shared.ts";

/** OpenAI's description does not compile as published, and its alternatives overlap. */
function repair(_: string, node: unknown) {
  if (typeof node !== "object" || !node || Array.isArray(node)) return node;
  const { nullable, $recursiveAnchor, $recursiveRef, oneOf, ...rest } = node as Record<string, unknown>;
  return { ...rest, ...(oneOf && { anyOf: oneOf }), ...(nullable && rest.type && { nullable }) };
}

const textOf = (file: string) => readFileSync(sharedPath("vendor-specs", file), "utf8");

/** A vendor's own OpenAPI description. `faults` lists where a value departs from a schema, unknown fields included. */
export function openApi(file: string) {
  const spec = file.endsWith(".json") ? JSON.parse(textOf(file), repair) : parse(textOf(file));
  const ajv = new Ajv2020({ strict: false, validateFormats: false, validateSchema: false });
  ajv.addSchema({ components: spec.components }, "spec");
  const fieldsOf = (schema): string[] =>
    schema.$ref
      ? fieldsOf(spec.components.schemas[schema.$ref.split("/").at(-1)])
      : [...Object.keys(schema.properties ?? {}), ...(schema.allOf ?? []).flatMap(fieldsOf)];
  return {
    spec,
    faults(name: string, value: object) {
      const known = fieldsOf(spec.components.schemas[name]);
      const unknown = Object.keys(value).filter((field) => !known.includes(field));
      return ajv.validate(`spec#/components/schemas/${name}`, value) ? unknown : [...unknown, ajv.errorsText()];
    },
  };
}

/** The paths in `value` that Gemini's protobuf message of this name does not have, or types otherwise. */
export function geminiFaults(message: string, value: object) {
  const types = JSON.parse(textOf("gemini.protos.json")).nested.google.nested.ai.nested.generativelanguage.nested.v1beta
    .nested;
  const walk = (type, node: object, path: string): string[] =>
    Object.entries(node).flatMap(([name, member]) => {
      const field = type.fields[name];
      if (!field || (field.rule === "repeated") !== Array.isArray(member)) return [path + name];
      const inner = type.nested?.[field.type] ?? types[field.type];
      return [member].flat().flatMap((item) => {
        if (inner?.fields) return walk(inner, item, `${path}${name}.`);
        const isText = field.type === "string" || field.type === "bytes";
        return (inner ? item in inner.values : isText === (typeof item === "string")) ? [] : [path + name];
      });
    });
  return walk(types[message], value, "");
}

import { HttpError } from "@mediabus/core/http/shapes";
import * as z from "zod";
import { type Bodies, json, type Route } from "./route.ts";

type Side = "input" | "output";

/** The API as OpenAPI 3.1, made from the schemas that parse its requests and type its answers. */
export function describeApi(routes: Route[]): object {
  const paths = [...Map.groupBy(routes, ({ path }) => path)].map(([path, some]) => [
    path,
    Object.fromEntries(some.map((route) => [route.method.toLowerCase(), operationOf(route)])),
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "mediabus", version: "1" },
    security: [{ key: [] }],
    components: { securitySchemes: { key: { type: "http", scheme: "bearer" } } },
    paths: Object.fromEntries(paths),
  };
}

function operationOf(route: Route): object {
  const { name, scope, summary, takes, gives } = route;
  const answers = Object.entries(gives).map(([status, bodies]) => [
    status,
    { description: status === "202" ? "Accepted" : "Done", content: contentOf(bodies, "output") },
  ]);
  return {
    operationId: name,
    summary,
    security: [{ key: scope ? [scope] : [] }],
    parameters: parametersOf(route),
    requestBody: takes && { required: true, content: contentOf(takes, "input") },
    responses: {
      ...Object.fromEntries(answers),
      default: { description: "Refused, or failed", content: contentOf(json(HttpError), "output") },
    },
  };
}

function parametersOf({ path, query, takesIdempotencyKey }: Route): object[] {
  const text = { type: "string" };
  return [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, in: "path", required: true, schema: text })),
    ...Object.entries((query && schemaOf(query, "input").properties) ?? {}).map(([name, schema]) => ({
      name,
      in: "query",
      schema,
    })),
    ...(takesIdempotencyKey ? [{ name: "Idempotency-Key", in: "header", schema: text }] : []),
  ];
}

function contentOf(bodies: Bodies, side: Side): object {
  return Object.fromEntries(Object.entries(bodies).map(([type, schema]) => [type, { schema: schemaOf(schema, side) }]));
}

function schemaOf(schema: z.ZodType, side: Side): z.core.JSONSchema.BaseSchema {
  const { $schema, ...described } = z.toJSONSchema(schema, {
    io: side,
    // An answer may gain fields.
    override: ({ jsonSchema }) => {
      if (side === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  return described;
}

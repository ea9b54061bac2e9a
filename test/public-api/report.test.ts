import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { defineProgram } from "@mediabus/cli/program";
import { MusicCallContext } from "@mediabus/core/music/arguments";
import { operations } from "@mediabus/core/operations/table";
import { packagePath } from "@mediabus/toolchain/package-path";
import { expect, it } from "vitest";
import * as z from "zod";

/** One line for each field, such as `tracks[].uri?: string`. */
function fieldsOf(schema, path: string): string[] {
  if (schema.items) return fieldsOf(schema.items, `${path}[]`);
  if (schema.properties) {
    return Object.entries(schema.properties).flatMap(([name, field]) =>
      fieldsOf(field, `${path}.${name}${schema.required?.includes(name) ? "" : "?"}`),
    );
  }
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return [...new Set<string>(choices.flatMap((choice) => fieldsOf(choice, path)))];
  const values = "const" in schema ? [schema.const] : schema.enum;
  return [`${path}: ${values?.map((value) => JSON.stringify(value)).join(" | ") ?? schema.type ?? "unknown"}`];
}

const describeSchema = (schema: z.ZodType, path: string, io: "input" | "output") =>
  fieldsOf(z.toJSONSchema(schema, { io, unrepresentable: "any" }), path);

function usageOf(command, parents: string[] = []): string[] {
  const names = [...parents, command.name()];
  const operands = command.createHelp().subcommandTerm(command).replace(" [options]", "");
  const flags = command.options.map(
    ({ flags, mandatory, argChoices }) =>
      `  ${flags}${argChoices ? ` (${argChoices.join("|")})` : ""}${mandatory ? " (required)" : ""}`,
  );
  return [[...parents, operands].join(" "), ...flags, ...command.commands.flatMap((child) => usageOf(child, names))];
}

/** A change shows in the report's diff. If it breaks no user, accept it with `npm test -- public-api --update`. */
const expectReport = (lines: string[], file: string) => expect(`${lines.join("\n")}\n`).toMatchFileSnapshot(file);

it("reports every command and flag", () => expectReport(usageOf(defineProgram()), "commands.txt"));

it("reports every operation of the API", async () => {
  const lines = Object.entries(operations)
    .sort(([a], [b]) => a.localeCompare(b))
    .flatMap(([name, { input, output, route }]) => [
      ...(route ? [`${name} route: ${route.method} ${route.path}`] : []),
      ...describeSchema(input, `${name} arguments`, "input"),
      ...describeSchema(output, `${name} details`, "output"),
    ]);
  await expectReport([...describeSchema(MusicCallContext, "context", "input"), ...lines], "operations.txt");
});

it("reports the client's types", async () => {
  // The types that come from core are the shapes in operations.txt and schemas/.
  const reached = new Set(["index"]);
  const lines: string[] = [];
  for (const name of reached) {
    const text = readFileSync(packagePath(`dist/types/client/src/${name}.d.ts`), "utf8");
    for (const [, imported] of text.matchAll(/"(\.\.?\/[\w/-]+)\.js"/g)) reached.add(join(dirname(name), imported));
    lines.push(`// ${name}`, text.replace(/^import .*\n|^ *\/\*\*[\s\S]*?\*\/\n/gm, ""));
  }
  await expectReport(lines, "client.txt");
});

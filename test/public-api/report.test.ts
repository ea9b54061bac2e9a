import { readFileSync } from "node:fs";
import { defineProgram } from "@mediabus/cli/program";
import * as keys from "@mediabus/core/api/access-keys";
import { EraseArguments, Erased } from "@mediabus/core/api/erase-operation";
import * as message from "@mediabus/core/api/message-operations";
import { UsageArguments, UsageReport } from "@mediabus/core/api/usage-operation";
import { eraseOperations } from "@mediabus/core/erase/operation";
import { MusicTask } from "@mediabus/core/events/music-task";
import * as answers from "@mediabus/core/music/answers";
import * as music from "@mediabus/core/music/arguments";
import { taskOperations } from "@mediabus/core/music/operations";
import { messageOperations } from "@mediabus/core/operations/messages";
import { usageOperations } from "@mediabus/core/usage/report";
import { packagePath } from "@mediabus/toolchain/package-path";
import { expect, it } from "vitest";
import * as z from "zod";

const noArguments = z.object({});

/** The arguments of each operation of the `api` function, then the forms of its `details`. */
const operations = {
  cancel_task: [music.TaskArguments, MusicTask],
  create_key: [keys.CreateKeyArguments, keys.NewAccessKey],
  erase: [EraseArguments, Erased],
  get_message: [message.MessageArguments, message.MessageSummary],
  get_task: [music.TaskArguments, MusicTask],
  list_features: [noArguments, message.StackFeatures],
  list_keys: [noArguments, keys.AccessKeyList],
  list_messages: [message.ListMessagesArguments, message.MessageList],
  list_tasks: [music.ListTasksArguments, answers.TaskList],
  music_generate: [
    music.MusicGenerateArguments,
    answers.MusicGenerated,
    answers.MusicStatus,
    answers.MusicProviderList,
  ],
  plan_message: [message.PlanMessageArguments, message.MessagePlan],
  report_delivery: [music.ReportDeliveryArguments, MusicTask],
  retry_message: [message.MessageArguments, message.MessageSummary],
  revoke_key: [keys.RevokeKeyArguments, keys.AccessKey],
  session_hint: [noArguments, answers.SessionHint],
  usage: [UsageArguments, UsageReport],
};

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
  const served = Object.keys({
    ...messageOperations({} as never),
    ...eraseOperations({} as never),
    ...keys.keyOperations({} as never, Date.now),
    ...taskOperations({} as never),
    ...usageOperations({} as never),
  });
  expect(served.sort()).toEqual(Object.keys(operations));

  const lines = Object.entries(operations).flatMap(([name, [input, ...details]]) => [
    ...describeSchema(input, `${name} arguments`, "input"),
    ...details.flatMap((form) => describeSchema(form, `${name} details`, "output")),
  ]);
  await expectReport(
    [...describeSchema(music.MusicCallContext, "context", "input"), ...new Set(lines)],
    "operations.txt",
  );
});

it("reports the client's types", async () => {
  // The types that come from core are the shapes in operations.txt and schemas/.
  const reached = new Set(["index"]);
  const lines: string[] = [];
  for (const name of reached) {
    const text = readFileSync(packagePath(`dist/types/client/src/${name}.d.ts`), "utf8");
    for (const [, imported] of text.matchAll(/"\.\/([\w-]+)\.js"/g)) reached.add(imported);
    lines.push(`// ${name}`, text.replace(/^import .*\n|^ *\/\*\*[\s\S]*?\*\/\n/gm, ""));
  }
  await expectReport(lines, "client.txt");
});

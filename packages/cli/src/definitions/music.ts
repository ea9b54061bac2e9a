import { Option } from "@commander-js/extra-typings";
import { taskStates } from "@mediabus/core/events/task-states";
import * as flag from "../flags.ts";
import type { Invocation } from "../invocation.ts";

export function defineMusic(program: flag.Program, invocation: () => Invocation): void {
  const group = program
    .command("music")
    .description("make music: in this process, or elsewhere with --session, --tenant, --stage or --url");
  const actionCommand = (action: string, description: string) =>
    group
      .command(action)
      .description(description)
      .addOption(flag.session)
      .addOption(flag.tenant)
      .addOption(flag.stage)
      .addOption(flag.url);

  actionCommand("generate", "make a track and save it; with --session, start a task for it")
    .requiredOption("--prompt <text>", "the music to make")
    .option("--model <provider/model>", "the model to try first")
    .option("--lyrics <text>", "words to sing")
    .option("--instrumental", "no vocals")
    .option("--image <files...>", "reference images: files or URLs")
    .option("--duration-seconds <seconds>", "the length to aim for", flag.seconds)
    .option("--format <format>", "mp3 or wav")
    .option("--filename <name>", "a name for the track")
    .option("--timeout-ms <milliseconds>", "how long each provider may take", flag.wholeNumber)
    .addOption(flag.channel)
    .addOption(flag.chatType)
    .addOption(flag.output)
    .action(async (flags) => (await import("../commands/music.ts")).music("generate", flags, invocation()));
  actionCommand("status", "show a session's task")
    .addOption(flag.output)
    .action(async (flags) => (await import("../commands/music.ts")).music("status", flags, invocation()));
  actionCommand("list", "show the providers and what each can do").action(async (flags) =>
    (await import("../commands/music.ts")).music("list", flags, invocation()),
  );
}

export function defineTasks(program: flag.Program, invocation: () => Invocation): void {
  const group = program.command("tasks").description("inspect and cancel a stack's music tasks");
  flag
    .withListFlags(group.command("list").description("list tasks, newest first"))
    .addOption(new Option("--state <state>", "only tasks in this state").choices(taskStates))
    .action(async (flags) => (await import("../commands/tasks.ts")).listTasks(flags, invocation()));
  group
    .command("show <taskId>")
    .description("show a task, with its links to the AWS console")
    .addOption(flag.output)
    .addOption(flag.stage)
    .addOption(flag.url)
    .action(async (id, flags) => (await import("../commands/tasks.ts")).showTask(id, flags, invocation()));
  group
    .command("cancel <taskId>")
    .description("cancel a task and free its session")
    .addOption(flag.stage)
    .addOption(flag.url)
    .action(async (id, flags) => (await import("../commands/tasks.ts")).cancelTask(id, flags, invocation()));
}

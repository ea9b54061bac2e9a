import { Command, Option } from "@commander-js/extra-typings";
import manifest from "../../../package.json" with { type: "json" };
import * as flag from "./flags.ts";
import type { Invocation } from "./invocation.ts";
import { openTerminal } from "./terminal/terminal.ts";

type Program = Command<[], { config?: string; json?: true }>;

/** Only flags are defined here. Each command's code loads when it runs, so that none pays for another's imports. */
export function defineProgram(): Program {
  const program = new Command("mediabus")
    .description("Turn voice notes, photos, videos and documents into text, and prompts into music.")
    .option("--config <file>", "the config file (default: mediabus.config.json5, if there is one)")
    .option("--json", "print one JSON value on standard output")
    .version(manifest.version, "--version")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  const invocation = (): Invocation => ({
    terminal: openTerminal(program.opts().json === true),
    configPath: program.opts().config,
  });
  for (const define of [defineSending, defineMusic, defineTasks, defineMessages, defineTenants, defineMachine]) {
    define(program, invocation);
  }
  return program;
}

function defineSending(program: Program, invocation: () => Invocation): void {
  const messageCommand = (commandName: string, description: string) =>
    program
      .command(commandName)
      .description(description)
      .addOption(flag.caption)
      .addOption(flag.session)
      .addOption(flag.channel)
      .addOption(flag.chatType)
      .addOption(flag.activeModel)
      .addOption(flag.options);

  messageCommand("demo", "send files through a local stack that lasts for this one message")
    .argument("[files...]", "files or URLs (default: a bundled voice note)")
    .addOption(flag.tenant)
    .action(async (files, flags) => (await import("./commands/demo.ts")).demo(files, flags, invocation()));
  messageCommand("understand", "turn files into text in this process, with no stack")
    .argument("<files...>", "files or URLs")
    .addOption(flag.dryRun)
    .action(async (files, flags) => (await import("./commands/understand.ts")).understand(files, flags, invocation()));
  program
    .command("local")
    .description("keep a local stack up, until Ctrl-C")
    .option("--port <port>", "the port on 127.0.0.1 (default: a free one)", flag.portNumber)
    .action(async (flags) => (await import("./commands/local.ts")).local(flags, invocation()));
  messageCommand("send", "upload files to a stack, as one message")
    .argument("<files...>", "files or URLs")
    .option("--wait", "wait for the result, and print it")
    .addOption(flag.tenant)
    .addOption(flag.idempotencyKey)
    .addOption(flag.dryRun)
    .addOption(flag.stage)
    .action(async (files, flags) => (await import("./commands/send.ts")).send(files, flags, invocation()));
  program
    .command("watch")
    .description("print a stack's events as they come, until Ctrl-C")
    .option("--count <count>", "stop after this many events", flag.wholeNumber)
    .addOption(flag.stage)
    .action(async (flags) => (await import("./commands/watch.ts")).watch(flags, invocation()));
}

function defineMusic(program: Program, invocation: () => Invocation): void {
  const group = program
    .command("music")
    .description("make music: in this process, or on a stack with --session, --tenant or --stage");
  const actionCommand = (action: string, description: string) =>
    group.command(action).description(description).addOption(flag.session).addOption(flag.tenant).addOption(flag.stage);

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
    .action(async (flags) => (await import("./commands/music.ts")).music("generate", flags, invocation()));
  actionCommand("status", "show a session's task")
    .addOption(flag.output)
    .action(async (flags) => (await import("./commands/music.ts")).music("status", flags, invocation()));
  actionCommand("list", "show the providers and what each can do").action(async (flags) =>
    (await import("./commands/music.ts")).music("list", flags, invocation()),
  );
}

function defineTasks(program: Program, invocation: () => Invocation): void {
  const group = program.command("tasks").description("inspect and cancel a stack's music tasks");
  const states = ["queued", "running", "succeeded", "failed", "cancelled"] as const;
  group
    .command("list")
    .description("list tasks, newest first")
    .addOption(new Option("--state <state>", "only tasks in this state").choices(states))
    .addOption(flag.session)
    .addOption(flag.tenant)
    .addOption(flag.since)
    .addOption(flag.until)
    .addOption(flag.limit)
    .addOption(flag.cursor)
    .addOption(flag.stage)
    .action(async (flags) => (await import("./commands/tasks.ts")).listTasks(flags, invocation()));
  group
    .command("show <taskId>")
    .description("show a task, with its links to the AWS console")
    .addOption(flag.output)
    .addOption(flag.stage)
    .action(async (id, flags) => (await import("./commands/tasks.ts")).showTask(id, flags, invocation()));
  group
    .command("cancel <taskId>")
    .description("cancel a task and free its session")
    .addOption(flag.stage)
    .action(async (id, flags) => (await import("./commands/tasks.ts")).cancelTask(id, flags, invocation()));
}

function defineMessages(program: Program, invocation: () => Invocation): void {
  const group = program.command("messages").description("inspect and retry a stack's messages");
  group
    .command("list")
    .description("list messages, newest first")
    .addOption(flag.session)
    .addOption(flag.tenant)
    .addOption(flag.since)
    .addOption(flag.until)
    .addOption(flag.limit)
    .addOption(flag.cursor)
    .addOption(flag.stage)
    .action(async (flags) => (await import("./commands/messages.ts")).listMessages(flags, invocation()));
  group
    .command("show <messageId>")
    .description("show a message and its result")
    .addOption(flag.stage)
    .action(async (id, flags) => (await import("./commands/messages.ts")).showMessage(id, flags, invocation()));
  group
    .command("retry <messageId>")
    .description("run a message again; of an incomplete result, only what is missing")
    .option("--wait", "wait for the result, and print it")
    .addOption(flag.stage)
    .action(async (id, flags) => (await import("./commands/messages.ts")).retryMessage(id, flags, invocation()));
}

function defineTenants(program: Program, invocation: () => Invocation): void {
  program
    .command("usage")
    .description("show a tenant's messages and costs, by UTC day and by model")
    .addOption(flag.tenant)
    .addOption(flag.since)
    .addOption(flag.until)
    .addOption(flag.stage)
    .action(async (flags) => (await import("./commands/usage.ts")).usage(flags, invocation()));
  program
    .command("erase")
    .description("remove for good all that a stack holds of a message, a session or a tenant")
    .addOption(new Option("--message <id>", "one message").argParser(flag.name).conflicts("session"))
    .addOption(flag.session)
    .option("--tenant <id>", "alone, all of this tenant; with another flag, only what is this tenant's", flag.name)
    .addOption(flag.stage)
    .action(async (flags) => (await import("./commands/erase.ts")).erase(flags, invocation()));
}

function defineMachine(program: Program, invocation: () => Invocation): void {
  program
    .command("doctor")
    .description("show what is installed and configured")
    .action(async () => (await import("./commands/doctor.ts")).doctor(invocation()));
  program
    .command("setup")
    .description("install the tools now, instead of on first use")
    .action(async () => (await import("./commands/setup.ts")).setup(invocation()));
  program
    .command("mcp")
    .description("serve music_generate and understand_media to an agent, over standard input and output")
    .addOption(flag.session)
    .addOption(flag.tenant)
    .addOption(flag.channel)
    .addOption(flag.chatType)
    .addOption(flag.output)
    .addOption(flag.stage)
    .action(async (flags) =>
      (await import("./commands/mcp.ts")).mcp({ ...flags, version: manifest.version }, invocation()),
    );
}

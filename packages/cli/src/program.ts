import { Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import manifest from "../../../package.json" with { type: "json" };
import type { Invocation } from "./invocation.ts";
import { openTerminal } from "./terminal/terminal.ts";

type Program = Command<[], { config?: string; json?: true }>;

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

function portNumber(text: string): number {
  if (wholeNumber(text) > 65_535) throw new InvalidArgumentError("Give a port from 1 to 65535.");
  return Number(text);
}

function seconds(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text)))) throw new InvalidArgumentError("Give seconds, such as 30.");
  return Number(text);
}

/** An unset shell variable gives an empty name, which must not pass for no flag at all. */
function name(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Give a name, or leave the flag out.");
  return text;
}

const stage = new Option("--stage <name>", "a deployed stage, instead of the local stack").argParser(name);
const session = new Option("--session <key>", "the chat session").argParser(name);
const channel = new Option("--channel <name>", "the chat's channel, such as telegram");
const chatType = new Option("--chat-type <type>", "direct, group or channel");
const caption = new Option("--caption <text>", "the text that came with the files");
const activeModel = new Option("--active-model <provider/model>", "the agent's own model, to try first");
const dryRun = new Option("--dry-run", "show the chain for each file and why, and run nothing");
const limit = new Option("--limit <count>", "how many to list, at most 100 (default: 20)").argParser(wholeNumber);
const cursor = new Option("--cursor <cursor>", "go on from an earlier page");
const output = new Option("--output <folder>", "where to save tracks");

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
  for (const define of [defineSending, defineMusic, defineTasks, defineMessages, defineMachine]) {
    define(program, invocation);
  }
  return program;
}

function defineSending(program: Program, invocation: () => Invocation): void {
  const messageCommand = (commandName: string, description: string) =>
    program
      .command(commandName)
      .description(description)
      .addOption(caption)
      .addOption(session)
      .addOption(channel)
      .addOption(chatType)
      .addOption(activeModel);

  messageCommand("demo", "send files through a local stack that lasts for this one message")
    .argument("[files...]", "files or URLs (default: a bundled voice note)")
    .action(async (files, flags) => (await import("./commands/demo.ts")).demo(files, flags, invocation()));
  messageCommand("understand", "turn files into text in this process, with no stack")
    .argument("<files...>", "files or URLs")
    .addOption(dryRun)
    .action(async (files, flags) => (await import("./commands/understand.ts")).understand(files, flags, invocation()));
  program
    .command("local")
    .description("keep a local stack up, until Ctrl-C")
    .option("--port <port>", "the port on 127.0.0.1 (default: a free one)", portNumber)
    .action(async (flags) => (await import("./commands/local.ts")).local(flags, invocation()));
  messageCommand("send", "upload files to a stack, as one message")
    .argument("<files...>", "files or URLs")
    .option("--wait", "wait for the result, and print it")
    .addOption(dryRun)
    .addOption(stage)
    .action(async (files, flags) => (await import("./commands/send.ts")).send(files, flags, invocation()));
  program
    .command("watch")
    .description("print a stack's events as they come, until Ctrl-C")
    .option("--count <count>", "stop after this many events", wholeNumber)
    .addOption(stage)
    .action(async (flags) => (await import("./commands/watch.ts")).watch(flags, invocation()));
}

function defineMusic(program: Program, invocation: () => Invocation): void {
  const group = program
    .command("music")
    .description("make music: in this process, or on a stack with --session or --stage");
  const actionCommand = (action: string, description: string) =>
    group.command(action).description(description).addOption(session).addOption(stage);

  actionCommand("generate", "make a track and save it; with --session, start a task for it")
    .requiredOption("--prompt <text>", "the music to make")
    .option("--model <provider/model>", "the model to try first")
    .option("--lyrics <text>", "words to sing")
    .option("--instrumental", "no vocals")
    .option("--image <files...>", "reference images: files or URLs")
    .option("--duration-seconds <seconds>", "the length to aim for", seconds)
    .option("--format <format>", "mp3 or wav")
    .option("--filename <name>", "a name for the track")
    .option("--timeout-ms <milliseconds>", "how long each provider may take", wholeNumber)
    .addOption(channel)
    .addOption(chatType)
    .addOption(output)
    .action(async (flags) => (await import("./commands/music.ts")).music("generate", flags, invocation()));
  actionCommand("status", "show a session's task")
    .addOption(output)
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
    .addOption(session)
    .addOption(limit)
    .addOption(cursor)
    .addOption(stage)
    .action(async (flags) => (await import("./commands/tasks.ts")).listTasks(flags, invocation()));
  group
    .command("show <taskId>")
    .description("show a task, with its links to the AWS console")
    .addOption(output)
    .addOption(stage)
    .action(async (id, flags) => (await import("./commands/tasks.ts")).showTask(id, flags, invocation()));
  group
    .command("cancel <taskId>")
    .description("cancel a task and free its session")
    .addOption(stage)
    .action(async (id, flags) => (await import("./commands/tasks.ts")).cancelTask(id, flags, invocation()));
}

function defineMessages(program: Program, invocation: () => Invocation): void {
  const group = program.command("messages").description("inspect and retry a stack's messages");
  group
    .command("list")
    .description("list messages, newest first")
    .addOption(limit)
    .addOption(cursor)
    .addOption(stage)
    .action(async (flags) => (await import("./commands/messages.ts")).listMessages(flags, invocation()));
  group
    .command("show <messageId>")
    .description("show a message and its result")
    .addOption(stage)
    .action(async (id, flags) => (await import("./commands/messages.ts")).showMessage(id, flags, invocation()));
  group
    .command("retry <messageId>")
    .description("run a message again; of an incomplete result, only what is missing")
    .option("--wait", "wait for the result, and print it")
    .addOption(stage)
    .action(async (id, flags) => (await import("./commands/messages.ts")).retryMessage(id, flags, invocation()));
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
    .addOption(session)
    .addOption(channel)
    .addOption(chatType)
    .addOption(output)
    .addOption(stage)
    .action(async (flags) =>
      (await import("./commands/mcp.ts")).mcp({ ...flags, version: manifest.version }, invocation()),
    );
}

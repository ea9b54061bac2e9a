import { Option } from "@commander-js/extra-typings";
import * as flag from "../flags.ts";
import type { Invocation } from "../invocation.ts";

const outcomes = ["ok", "skipped", "partial", "failed"] as const;

export function defineSending(program: flag.Program, invocation: () => Invocation): void {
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
    .action(async (files, flags) => (await import("../commands/demo.ts")).demo(files, flags, invocation()));
  messageCommand("understand", "turn files into text in this process, with no stack")
    .argument("<files...>", "files or URLs")
    .addOption(flag.dryRun)
    .addOption(new Option("--text", "print the text alone, for another program to read").conflicts("dryRun"))
    .option("--subtitles <folder>", "save an SRT and a WebVTT file there for each recording and video", flag.name)
    .action(async (files, flags) => (await import("../commands/understand.ts")).understand(files, flags, invocation()));
  program
    .command("local")
    .description("keep a local stack up, until Ctrl-C")
    .option("--port <port>", "the port on 127.0.0.1 (default: a free one)", flag.portNumber)
    .option("--http-port <port>", "that of its HTTP API (default: a free one)", flag.portNumber)
    .action(async (flags) => (await import("../commands/local.ts")).local(flags, invocation()));
  messageCommand("send", "upload files to a stack or a server, as one message")
    .argument("<files...>", "files or URLs")
    .option("--wait", "wait for the result, and print it")
    .addOption(flag.tenant)
    .addOption(flag.idempotencyKey)
    .addOption(flag.dryRun)
    .addOption(flag.stage)
    .addOption(flag.url)
    .action(async (files, flags) => (await import("../commands/send.ts")).send(files, flags, invocation()));
  program
    .command("watch")
    .description("print a stack's or a server's events as they come, until Ctrl-C")
    .option("--count <count>", "stop after this many events", flag.wholeNumber)
    .addOption(flag.stage)
    .addOption(flag.url)
    .action(async (flags) => (await import("../commands/watch.ts")).watch(flags, invocation()));
}

export function defineMessages(program: flag.Program, invocation: () => Invocation): void {
  const group = program.command("messages").description("inspect and retry a stack's messages");
  flag
    .withListFlags(group.command("list").description("list messages, newest first"))
    .addOption(new Option("--outcome <outcome>", "only those that ended so").choices(outcomes))
    .action(async (flags) => (await import("../commands/messages.ts")).listMessages(flags, invocation()));
  group
    .command("show <messageId>")
    .description("show a message and its result")
    .addOption(flag.stage)
    .addOption(flag.url)
    .action(async (id, flags) => (await import("../commands/messages.ts")).showMessage(id, flags, invocation()));
  group
    .command("retry <messageId>")
    .description("run a message again; of an incomplete result, only what is missing")
    .option("--wait", "wait for the result, and print it")
    .addOption(flag.stage)
    .addOption(flag.url)
    .action(async (id, flags) => (await import("../commands/messages.ts")).retryMessage(id, flags, invocation()));
}

import { Option } from "@commander-js/extra-typings";
import * as flag from "../flags.ts";
import type { Invocation } from "../invocation.ts";

export function defineTenants(program: flag.Program, invocation: () => Invocation): void {
  program
    .command("usage")
    .description("show a tenant's messages and costs, by UTC day and by model")
    .addOption(flag.tenant)
    .addOption(flag.since)
    .addOption(flag.until)
    .addOption(flag.stage)
    .addOption(flag.url)
    .action(async (flags) => (await import("../commands/usage.ts")).usage(flags, invocation()));
  program
    .command("erase")
    .description("remove for good all that a stack holds of a message, a task, a session or a tenant")
    .addOption(new Option("--message <id>", "one message").argParser(flag.name).conflicts(["task", "session"]))
    .addOption(new Option("--task <id>", "one music task").argParser(flag.name).conflicts("session"))
    .addOption(flag.session)
    .option("--tenant <id>", "alone, all of this tenant; with another flag, only what is this tenant's", flag.name)
    .addOption(flag.stage)
    .addOption(flag.url)
    .action(async (flags) => (await import("../commands/erase.ts")).erase(flags, invocation()));
}

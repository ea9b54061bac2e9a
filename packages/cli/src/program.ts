import { Command } from "@commander-js/extra-typings";
import manifest from "../../../package.json" with { type: "json" };
import { defineHttp } from "./definitions/http.ts";
import { defineMachine } from "./definitions/machine.ts";
import { defineMessages, defineSending } from "./definitions/messages.ts";
import { defineMusic, defineTasks } from "./definitions/music.ts";
import { defineTenants } from "./definitions/tenants.ts";
import type { Program } from "./flags.ts";
import type { Invocation } from "./invocation.ts";
import { openTerminal } from "./terminal/terminal.ts";

/** `definitions/` holds only flags. A command's code loads when it runs, so that none pays for another's imports. */
export function defineProgram(): Program {
  const program = new Command("mediabus")
    .description("Turn voice notes, photos, videos and documents into text, and prompts into music.")
    .option("--config <file>", "the config file (default: mediabus.config.json5, if there is one)")
    .option("--json", "print one JSON value on standard output")
    .version(manifest.version, "--version")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .hook("preAction", async (_, command) => {
      if (!["serve", "mcp"].includes(command.name())) (await import("./interpret-schemas.ts")).interpretSchemas();
    })
    .exitOverride();
  const invocation = (): Invocation => ({
    terminal: openTerminal(program.opts().json === true),
    configPath: program.opts().config,
  });
  for (const define of [
    defineSending,
    defineHttp,
    defineMusic,
    defineTasks,
    defineMessages,
    defineTenants,
    defineMachine,
  ]) {
    define(program, invocation);
  }
  return program;
}

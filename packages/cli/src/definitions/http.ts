import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import * as flag from "../flags.ts";
import type { Invocation } from "../invocation.ts";

function anyPort(text: string): number {
  return text === "0" ? 0 : flag.portNumber(text);
}

function origins(text: string, earlier: string[] = []): string[] {
  const url = URL.parse(text);
  if (url?.href !== `${url?.origin}/`) throw new InvalidArgumentError("Give an origin, such as https://example.com.");
  return [...earlier, url.origin];
}

function scopes(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((scope) => scope.trim())];
}

export function defineHttp(program: flag.Program, invocation: () => Invocation): void {
  program
    .command("serve")
    .description("run the HTTP API and its page in this process, with no AWS")
    .option("--port <number>", "0 lets the system choose", anyPort, 8780)
    .option("--host <address>", "any but a loopback address makes keys necessary", flag.name, "127.0.0.1")
    .option("--data <folder>", "where messages, tracks and keys are kept", flag.name, flag.defaultDataFolder)
    .option("--require-key", "ask for a key on loopback too, as behind a proxy")
    .option("--origin <url>", "let this origin's pages call the API; may be repeated", origins)
    .option("--max-bytes <count>", "the largest request", flag.wholeNumber, 2 * 1024 ** 3)
    .option("--max-backlog <count>", "the most messages and tasks that may be unfinished", flag.wholeNumber, 200)
    .option("--metrics-port <number>", "serve Prometheus's /metrics there, with no key", anyPort)
    .action(async (flags) => (await import("../commands/serve.ts")).serve(flags, invocation()));

  program
    .command("backup")
    .description("make a whole copy of the folder of `serve`, also while it runs")
    .option("--data <folder>", "the folder to copy", flag.name, flag.defaultDataFolder)
    .requiredOption("--output <folder>", "a new or empty folder", flag.name)
    .action(async (flags) => (await import("../commands/backup.ts")).backup(flags, invocation()));

  program
    .command("image")
    .description("write the folder from which Docker builds an image of `serve`, with the config's models")
    .requiredOption("--output <folder>", "a new or empty folder", flag.name)
    .action(async (flags) => (await import("../commands/image.ts")).image(flags, invocation()));

  const keys = program.command("keys").description("manage the keys of the HTTP API");
  const data = new Option("--data <folder>", "those of `serve` in this folder")
    .argParser(flag.name)
    .conflicts(["stage", "url"]);
  const keysCommand = (name: string, description: string) =>
    keys.command(name).description(description).addOption(data).addOption(flag.stage).addOption(flag.url);
  const commands = () => import("../commands/keys.ts");
  keysCommand("create", "make a key, and show it this once")
    .requiredOption("--tenant <id>", "whose messages it sends and sees", flag.name)
    .option("--scope <scopes...>", "any of send, read, erase and webhooks (default: all)", scopes)
    .option("--expires <day>", "the last UTC day on which it works, such as 2027-12-31", flag.name)
    .action(async (flags) => (await commands()).createKey(flags, invocation()));
  keysCommand("list", "list the keys").action(async (flags) => (await commands()).listKeys(flags, invocation()));
  keysCommand("revoke", "make a key stop working")
    .argument("<id>", "its id, or the key itself")
    .action(async (id, flags) => (await commands()).revokeKey(id, flags, invocation()));
}

import manifest from "../../../../package.json" with { type: "json" };
import * as flag from "../flags.ts";
import type { Invocation } from "../invocation.ts";

const folders = (text: string, earlier: string[] = []): string[] => [...earlier, flag.name(text)];

export function defineMachine(program: flag.Program, invocation: () => Invocation): void {
  program
    .command("doctor")
    .description("show what is installed and configured, or check a stage or a server")
    .option("--stage <name>", "check this stage, and send samples through it if it is deployed", flag.name)
    .addOption(flag.url)
    .option(
      "--timeout <seconds>",
      "with --stage or --url, how long each step may take (default: 300)",
      flag.wholeNumber,
    )
    .action(async ({ stage, url, timeout }) => {
      if (stage) return (await import("../commands/doctor-stage.ts")).doctorStage({ stage, timeout }, invocation());
      if (url) return (await import("../commands/doctor-url.ts")).doctorUrl({ url, timeout }, invocation());
      return (await import("../commands/doctor.ts")).doctor(invocation());
    });
  program
    .command("setup")
    .description("install the tools now, instead of on first use")
    .action(async () => (await import("../commands/setup.ts")).setup(invocation()));
  program
    .command("mcp")
    .description("serve music_generate and understand_media to an agent, over standard input and output")
    .option("--root <folder>", "let the agent read under this folder; may be repeated", folders)
    .addOption(flag.session)
    .addOption(flag.tenant)
    .addOption(flag.channel)
    .addOption(flag.chatType)
    .addOption(flag.output)
    .addOption(flag.stage)
    .addOption(flag.url)
    .action(async (flags) =>
      (await import("../commands/mcp.ts")).mcp({ ...flags, version: manifest.version }, invocation()),
    );
}

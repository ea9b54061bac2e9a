import { totalmem } from "node:os";
import { Failure } from "@mediabus/core/failure";
import { type Command, Supervisor } from "../native/supervisor.ts";
import { kernelEnvironment, threads } from "../native/threads.ts";
import { type Paced, uncounted } from "../pacing.ts";
import { type Account, Report } from "./reports.ts";

export interface SpeechTools {
  speechEnginePath: string;
  whisperModelPath: string;
  parakeetModelPath?: string | undefined;
  detectorModelPath?: string | undefined;
  largerModelPath?: string | undefined;
}

/** The speech engine's program, which answers one request at a time. */
export class EngineProcess {
  readonly #supervisor = new Supervisor({
    title: "The speech engine",
    reason: "cliError",
    adviceBySignal: {
      SIGKILL: "It may have run out of memory: give it more, or choose a smaller tools.media.audio.localModel.",
    },
  });

  warmUp(tools: SpeechTools): void {
    this.#supervisor.warmUp(commandOf(tools));
  }

  /** Gives each account of a recording as it comes, or throws a `Failure`. An abort ends the engine. */
  async *ask(
    tools: SpeechTools,
    fields: string[],
    paced: Paced,
    onTurn: (model: string) => void,
  ): AsyncGenerator<Account> {
    using exchange = this.#supervisor.open(commandOf(tools), paced.signal);
    exchange.send(fields.map((field) => `${field.replaceAll("\0", " ")}\0`).join(""));
    // The engine starts by loading a model.
    for (let isLoading = exchange.isFirst; ; ) {
      const line = exchange.nextLine();
      const report = Report.parse(JSON.parse(await (isLoading ? uncounted(line, paced) : line)));
      if ("error" in report) throw new Failure("cliError", `The speech engine failed: ${report.error}.`);
      paced.pace?.progress();
      isLoading = "state" in report && report.state === "loading";
      if ("state" in report) {
        if (report.model) onTurn(report.model);
        continue;
      }
      yield report;
      if (report.isLast) return;
    }
  }
}

function commandOf(tools: SpeechTools): Command {
  const {
    speechEnginePath,
    whisperModelPath,
    parakeetModelPath = "",
    detectorModelPath = "",
    largerModelPath = "",
  } = tools;
  const args = [whisperModelPath, String(threads()), parakeetModelPath, detectorModelPath, largerModelPath];
  return { program: speechEnginePath, args: [...args, hasRoomForBoth() ? "keep" : "swap"], env: kernelEnvironment() };
}

/** Parakeet and `turbo` together take 1.8 GB. */
function hasRoomForBoth(): boolean {
  const lambdaBytes = Number(process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE) * 2 ** 20;
  if (lambdaBytes) return lambdaBytes >= 2.5 * 2 ** 30;
  // Elsewhere the other engines share the memory.
  return Math.min(totalmem(), process.constrainedMemory() || Infinity) >= 5 * 2 ** 30;
}
